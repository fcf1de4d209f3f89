package lookup

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/procfs"
)

// Resolve finds the file that the caller means by a name that is not empty, starting at dir.
func (c Caller) Resolve(dir int, name string, how How) Result {
	s := search{Caller: c}
	if how&IgnoreSlash != 0 {
		name = cmp.Or(strings.TrimRight(name, "/"), "/")
	}
	if how&DirIsRoot == 0 && c.SharesView && s.resolveDirectly(dir, name, how) {
		return s.Result
	}
	slow := s // a walk moves its search to the heap
	slow.passThrough(name)
	if how&DirIsRoot != 0 || c.SharesView || !slow.resolveInView(dir, name, how) {
		slow.walk(dir, name, how)
	}
	slow.passThrough(slow.Name)
	return slow.Result
}

// resolveDirectly lets the kernel resolve the path for the supervisor, in a
// few syscalls. That gives the caller's answer as long as both see the same
// mounts and the path keeps out of /proc.
func (s *search) resolveDirectly(dir int, name string, how How) (sure bool) {
	var base string
	if !path.IsAbs(name) {
		link := procfs.Link(s.TID, dir)
		var err error
		base, err = Readlink(unix.AT_FDCWD, link)
		if err != nil || !isPlainName(base) || s.ViewsDiffer && Identify(unix.AT_FDCWD, base) != Identify(unix.AT_FDCWD, link) {
			return false
		}
		name = base + "/" + name
	}
	if s.Memo != nil && s.glance(name, base) {
		return true
	}
	flags := PathOnly
	if how&NoFollow != 0 {
		flags |= unix.O_NOFOLLOW
	}
	s.passThrough(name)
	// With no symlink on the way, cleaning the text is resolving it.
	fd, err := OpenResolved(name, flags)
	switch {
	case err == nil:
		s.examine(fd, tidyProc(path.Clean(name)))
		CloseQuickly(fd)
		return true
	case isMissing(err):
		s.Name, s.Found = path.Clean(name), Found{Missing: ErrnoOf(err), IsOrdinary: s.Memo != nil}
		return true
	case !errors.Is(err, unix.ELOOP):
		return false
	}
	if fd, err = unix.Openat2(unix.AT_FDCWD, name, &unix.OpenHow{Flags: uint64(flags), Resolve: unix.RESOLVE_NO_MAGICLINKS}); err != nil {
		return false
	}
	defer CloseQuickly(fd)
	if name, err = Readlink(unix.AT_FDCWD, procfs.OwnLink(fd)); err != nil || !isPlainName(name) || strings.HasPrefix(name, "/proc/") {
		return false
	}
	s.examine(fd, name)
	// A call on a socket may wait for long, so it must not claim every name.
	s.AnyName = s.Identity.Kind != unix.S_IFSOCK
	return s.AnyName
}

// examine ends the search at an open file.
func (s *search) examine(fd int, name string) {
	s.Name, s.Exists, s.Identity = name, true, Identify(fd, "")
	s.IsOrdinary = s.Memo != nil && s.Memo.learn(fd, name, s.Identity)
}

// tidyProc gives a thread's /proc entries their shorter name, so that
// /proc/1/task/2/environ is seen to be /proc/2/environ.
func tidyProc(name string) string {
	if rest, inProc := strings.CutPrefix(name, "/proc/"); inProc {
		_, rest, _ = strings.Cut(rest, "/")
		if thread, inTask := strings.CutPrefix(rest, "task/"); inTask {
			return "/proc/" + thread
		}
	}
	return name
}
