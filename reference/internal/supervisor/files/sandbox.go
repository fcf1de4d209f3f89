package files

import (
	"path/filepath"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/protect"
)

// Any program can take bubblewrap's name, so nothing here relies on it for safety. It only keeps other programs' calls
// as they were.
func isBubblewrap(ev *intercept.Event) bool {
	program, _ := ev.Executable()
	return filepath.Base(program) == "bwrap"
}

// furnishesSandbox reports whether the call makes something new on a sandbox's own tmpfs, or opens something there
// without its content. Such a place may be called ~/.aws, since it is there to hide the real one.
func furnishesSandbox(ev *intercept.Event) bool {
	var harmless bool
	switch op := ev.Op.(type) {
	case intercept.Mkdir:
		harmless = op.Path.Private
	case intercept.Link:
		harmless = op.Symbolic && op.Path.Private
	case intercept.Open:
		harmless = op.Path.Private && (!op.Path.Exists || op.Flags&(unix.O_PATH|unix.O_DIRECTORY) != 0)
	}
	return harmless && isBubblewrap(ev)
}

// makesMountPoint reports whether the call makes an empty, read-only start-up file in the project. A sandbox mounts over
// such a file, to keep what it confines from planting one. bubblewrap can also be told to fill a file, so the call may
// only be answered with intercept.CreateEmpty.
func (j *Judge) makesMountPoint(c *protect.Call) bool {
	const beyondReading = 0o7333
	mode, creates := c.Event.CreationMode()
	return creates && mode&beyondReading == 0 && !c.Exists && c.At[0].StartUp.Place != nil &&
		j.Gate.Allowlist.InProject(c.Files[0].Path) && !j.Gate.Contained() && isBubblewrap(c.Event)
}
