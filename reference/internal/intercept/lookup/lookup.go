// Package lookup finds the file that the kernel will find when a supervised thread uses a path or a descriptor, and
// gives it the name by which the supervisor knows it. It opens nothing for reading, and so disturbs no file.
package lookup

import (
	"cmp"
	"errors"
	"syscall"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/procfs"
)

// How says how a syscall treats its path.
type How int

// The zero How follows every symlink.
const (
	NoFollow    How = 1 << iota // a symlink at the end is itself meant
	DirIsRoot                   // the directory descriptor stands for "/"
	IgnoreSlash                 // slashes at the end do not make it follow a symlink
	EmptyIsDir                  // an empty path means the directory descriptor
)

// A Caller is a thread for which files are looked up.
type Caller struct {
	PID, TID int
	// ViewsDiffer says that some supervised process may see other mounts, or another root, than the supervisor.
	ViewsDiffer bool
	// SharesView says that this one certainly does not.
	SharesView bool
	// Memo is set by one who will open the very file that was found, and so needs no Route.
	Memo *Memo
}

// A Result is where a lookup has led.
type Result struct {
	// Name is absolute, with symlinks, "." and ".." resolved. It means nothing after a Failure.
	Name string
	// Exists is false only when nothing is there for certain.
	Exists bool
	// Deep is set for a folder whose name is longer than PATH_MAX, and for what is missing from one. Nothing can be looked
	// up by such a Name. Any other file that lies so deep is a Failure.
	Deep bool
	// Private is set for a place on a tmpfs that the supervisor has not mounted. Name is then the caller's own for it.
	Private bool
	Found
	Basis

	// Failure is the error of a call that cannot be understood at all.
	Failure syscall.Errno
	// Doubt is why the path could not be followed to its end. Name is then as much as is known.
	Doubt syscall.Errno
}

// Found is what a lookup has learnt of a file besides its name.
type Found struct {
	Identity Identity
	// IsOrdinary is set, only with a Memo, for a regular file or a directory that opens alike for the supervisor,
	// and for a file that the caller too would find missing.
	IsOrdinary bool
	// Missing is the lookup's error, if nothing is there.
	Missing syscall.Errno
}

// Basis is what would have to change for a path to lead elsewhere.
type Basis struct {
	// Route holds the text of every path and symlink that was looked up.
	Route []string
	// AnyName stands for symlinks whose text was not seen.
	AnyName bool
	// Jumps is set when the path leads through a link in /proc, and Abroad when that is another process's.
	Jumps, Abroad bool
}

// A search is one lookup under way.
type search struct {
	Caller
	Result
}

func (s *search) entry(name string) string { return procfs.Entry(s.TID, name) }

// fail keeps the first failure.
func (s *search) fail(err error) { s.Failure = cmp.Or(s.Failure, ErrnoOf(err)) }

func (s *search) passThrough(text string) {
	if s.Memo == nil {
		s.Route = append(s.Route, text)
	}
}

// ErrnoOf returns the errno in err, or else EPERM.
func ErrnoOf(err error) syscall.Errno {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return unix.EPERM
}

func isMissing(err error) bool { return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) }
