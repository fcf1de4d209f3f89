package intercept

import (
	"golang.org/x/sys/unix"
)

// An Event is one trapped syscall, stopped before it has had any effect.
type Event struct {
	Thread
	Syscall string // the kernel's name for it, such as "openat"
	Number  int
	Op      Op

	args [6]uint64
	twin int // the process from which Dup takes descriptors, if one was needed
}

// An Op is what a syscall is about to do: one of the types in this file and
// in socket.go, always as a value.
type Op interface{ isOp() }

// A Path is a file as the kernel will find it for the calling thread.
type Path struct {
	// Name is absolute, as the supervisor sees the file system, with symlinks,
	// "." and ".." resolved. It need not be UTF-8. A process's own /proc
	// entries, reached through "self", stay under /proc/self, and a pipe or
	// socket is /proc/self/fd/N. That of a folder, or of a missing file, may be
	// longer than PATH_MAX.
	Name string
	// Exists is false only when nothing is there for certain.
	Exists bool
	// Private says that the place is on a tmpfs which only the caller's side has mounted, as a sandbox
	// does. The supervisor has no name for it, so Name is the one that the caller chose.
	Private bool
}

// Open is open, openat, openat2, creat or open_by_handle_at.
type Open struct {
	Path  Path
	Flags int
}

// Access is the most that an open lets its caller do to a file.
type Access int

// The kinds of access.
const (
	Read Access = iota
	Append
	Write
)

// Access goes by the effect, not only the access mode: a read-only open that
// truncates or creates its file is a write.
func (o Open) Access() Access {
	mode := o.Flags & unix.O_ACCMODE
	switch {
	case o.Flags&unix.O_PATH != 0:
		return Read
	case o.Flags&unix.O_TRUNC != 0:
		return Write
	case mode == unix.O_WRONLY && o.Flags&unix.O_APPEND != 0:
		return Append
	case mode != unix.O_RDONLY, o.Flags&unix.O_CREAT != 0 && !o.Path.Exists:
		return Write
	}
	return Read
}

// Reads reports whether the descriptor will be able to read the file, as
// that of an O_RDWR open can besides writing it.
func (o Open) Reads() bool { return o.Flags&unix.O_ACCMODE != unix.O_WRONLY }

// ReadDescriptor reads an open file without read: mmap, sendfile, splice or tee.
type ReadDescriptor struct {
	FD   int
	Path Path
}

// List reads the entries of an open directory.
type List struct {
	FD   int
	Path Path
}

// Modify changes or creates a file without opening it: truncate, ftruncate,
// mknod, or a change of extended attributes.
type Modify struct{ Path Path }

// Delete removes a file or a directory.
type Delete struct {
	Path Path
	// InOpenFolder is set when the caller named it from a descriptor of its own, as one does who walks a tree.
	InOpenFolder bool
}

// Mkdir creates a directory.
type Mkdir struct{ Path Path }

// Rename moves From to To. With Exchange, To also moves to From. With NoReplace, the call fails if To exists.
type Rename struct {
	From, To            Path
	Exchange, NoReplace bool
}

// Link makes Path a new name for Target. A symbolic link's target is resolved
// from the link's own directory, as it will be when the link is used.
type Link struct {
	Target, Path Path
	Symbolic     bool
}

// Chmod sets a file's permission bits.
type Chmod struct {
	Path Path
	Mode uint32
}

// Chown sets a file's owner and group; -1 leaves one as it is.
type Chown struct {
	Path     Path
	UID, GID int
}

// Mount is any call of the mount family, chroot included. Event.Syscall says
// which; what that call does not name is empty.
type Mount struct {
	Source, Target, FSType string
	// Layers are the resolved folders that the call gives an overlay to show or to write to.
	Layers []string
}

// Namespace is unshare or setns.
type Namespace struct{ Flags uint64 }

// CrossProcess reaches into another process: ptrace, process_vm_readv,
// process_vm_writev or pidfd_getfd.
type CrossProcess struct {
	PID    int  // in the supervisor's PID namespace, when Exists
	Exists bool // false: the kernel will answer ESRCH
	InTree bool // the target is supervised too
}

// Exec starts a program.
type Exec struct {
	Path  Path
	Typed string   // the name as the caller gave it, made absolute; symlinks remain
	Args  []string // with argv[0]
	// Loaded marks a second event for one exec, raised when the kernel loaded
	// something other than what was allowed: a script's interpreter, or
	// whatever a racing thread swapped in. The program has not run yet, but
	// the exec can no longer fail, so any refusal kills the process.
	Loaded bool
}

// InstallFilter adds a seccomp filter of the caller's own.
type InstallFilter struct {
	// Listener is set when it asks for a notification listener, with which it
	// could answer calls in the supervisor's place.
	Listener bool
}

// Hazard is a call that is judged by its kind alone; the arguments are not reported.
type Hazard struct{ Kind HazardKind }

// A HazardKind names a family of such calls.
type HazardKind int

// The families. A ForeignABI or UntracedClone call is refused even if the
// Handler allows it.
const (
	IOURing        HazardKind = iota // submits I/O that no filter sees
	RawSocket                        // one whose traffic could not be judged, such as AF_PACKET
	KernelModule                     // loads or removes a module
	Kexec                            // loads a kernel
	ArchPrivileged                   // host name, I/O ports, swap, reboot
	ForeignABI                       // i386, x32 or 32-bit Arm
	UntracedClone                    // a child that no tracer would follow
	TerminalInput                    // TIOCSTI or TIOCLINUX: types into a terminal
)

func (Open) isOp()           {}
func (ReadDescriptor) isOp() {}
func (List) isOp()           {}
func (Modify) isOp()         {}
func (Delete) isOp()         {}
func (Mkdir) isOp()          {}
func (Rename) isOp()         {}
func (Link) isOp()           {}
func (Chmod) isOp()          {}
func (Chown) isOp()          {}
func (Mount) isOp()          {}
func (Namespace) isOp()      {}
func (CrossProcess) isOp()   {}
func (Exec) isOp()           {}
func (InstallFilter) isOp()  {}
func (Hazard) isOp()         {}
