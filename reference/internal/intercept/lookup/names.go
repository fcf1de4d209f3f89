package lookup

import (
	"errors"
	"path"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/procfs"
)

// The kernel appends this to the name of an open file that was unlinked.
const deletedSuffix = " (deleted)"

// isPlainName reports whether the text of a /proc link is a path and no more.
func isPlainName(name string) bool {
	return path.IsAbs(name) && !strings.HasSuffix(name, deletedSuffix)
}

// Target names the file behind one of the caller's /proc links, and reports whether it has a place in the file system.
func (c Caller) Target(link string) (_ Result, named bool) {
	if !c.ViewsDiffer {
		if name, err := Readlink(unix.AT_FDCWD, link); err == nil && !strings.HasSuffix(name, deletedSuffix) {
			return Result{Name: name, Exists: true}, path.IsAbs(name)
		}
	}
	s := search{Caller: c}
	fd := s.openLink(link)
	if fd < 0 {
		return s.Result, false
	}
	defer unix.Close(fd)
	return c.Describe(fd)
}

// Describe is Target for a file of the caller's that the supervisor has opened too.
func (c Caller) Describe(fd int) (_ Result, named bool) {
	s := search{Caller: c}
	s.Name, named = s.nameOf(fd)
	s.Exists = true
	return s.Result, named
}

// openLink opens the file behind one of the caller's /proc links, or fails the search and returns -1.
func (s *search) openLink(link string) int {
	fd, err := unix.Open(link, PathOnly, 0)
	if errors.Is(err, unix.ENOENT) {
		err = unix.EBADF
	}
	if err != nil {
		s.fail(err)
		return -1
	}
	return fd
}

// nameOf returns the supervisor's name for a file that it has opened, and whether that is a place in the file system.
func (s *search) nameOf(fd int) (name string, named bool) {
	s.Private = false
	name, err := Readlink(unix.AT_FDCWD, procfs.OwnLink(fd))
	if errors.Is(err, unix.ENAMETOOLONG) {
		return s.nameOfDeep(fd)
	} else if err != nil {
		s.fail(err)
	}
	switch {
	case !path.IsAbs(name):
		return name, false
	case isPlainName(name) && !s.ViewsDiffer, IsAt(fd, name):
		return name, true
	}
	name, deleted := strings.CutSuffix(name, deletedSuffix)
	if deleted && strings.HasPrefix(name, "/memfd:") && Identify(fd, "").Device == memoryFileDevice() {
		return name, false
	}
	if s.ViewsDiffer {
		name = s.throughMounts(fd, name)
	}
	return name, true
}
