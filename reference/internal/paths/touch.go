package paths

// Operations is a set of the three classes by which access to a path is granted or blocked.
type Operations uint8

const (
	// Read covers reading a file and listing a directory.
	Read Operations = 1 << iota
	// Write covers creating, changing and appending, modes and owners included.
	Write
	// Delete covers removing and renaming.
	Delete
)

// Touch is what a call does to one path. A rename or a link makes two.
type Touch struct {
	Path       string
	Operations Operations
}

// Changes reports whether the touch does more than read.
func (t Touch) Changes() bool { return t.Operations&^Read != 0 }
