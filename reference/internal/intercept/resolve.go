package intercept

import (
	"errors"
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// A lookup says how a syscall treats its path.
type lookup int

const (
	follow     lookup = 0
	noFollow   lookup = 1 << iota // a symlink at the end is itself meant
	emptyIsDir                    // an empty path means the directory descriptor
	dirIsRoot                     // the directory descriptor stands for "/"
)

const (
	pathOnly = unix.O_PATH | unix.O_CLOEXEC
	// The kernel appends this to the name of an open file that was unlinked.
	deletedSuffix = " (deleted)"
)

func atFlags(flags int) (how lookup) {
	if flags&unix.AT_SYMLINK_NOFOLLOW != 0 {
		how |= noFollow
	}
	if flags&unix.AT_EMPTY_PATH != 0 {
		how |= emptyIsDir
	}
	return how
}

// link returns the /proc link to a descriptor, or to the working directory for AT_FDCWD.
func (t Thread) link(fd int) string {
	if fd == unix.AT_FDCWD {
		return t.proc("cwd")
	}
	return t.proc("fd/" + strconv.Itoa(fd))
}

// resolve finds the file that the caller means by name, starting at dir.
func (c *trapped) resolve(dir int, name string, how lookup) Path {
	switch {
	case c.settled != nil:
		return Path{}
	case name == "" && how&emptyIsDir == 0:
		c.fail(unix.ENOENT)
		return Path{}
	case name == "":
		file, _ := c.descriptor(dir)
		return file
	}
	if how&dirIsRoot == 0 && !c.tree.viewsDiffer.Load() {
		if file, sure := c.resolveDirectly(dir, name, how); sure {
			return file
		}
	}
	return c.walk(dir, name, how)
}

// resolveDirectly lets the kernel resolve the path for the supervisor, in a
// few syscalls. That gives the tracee's answer as long as both see the same
// mounts and the path keeps out of /proc.
func (c *trapped) resolveDirectly(dir int, name string, how lookup) (file Path, sure bool) {
	open := unix.OpenHow{Flags: pathOnly, Resolve: unix.RESOLVE_NO_SYMLINKS}
	// In a tree walk most names have one component. ENOTDIR can then only mean
	// that it is there, so asking for a directory leaves nothing to close.
	single := !strings.Contains(name, "/")
	if single {
		open.Flags |= unix.O_DIRECTORY
	}
	if !path.IsAbs(name) {
		base, err := readlink(unix.AT_FDCWD, c.link(dir))
		if err != nil || !isPlainName(base) {
			return Path{}, false
		}
		name = base + "/" + name
	}
	if how&noFollow != 0 {
		open.Flags |= unix.O_NOFOLLOW
	}
	// With no symlink on the way, cleaning the text is resolving it.
	fd, err := unix.Openat2(unix.AT_FDCWD, name, &open)
	switch {
	case err == nil:
		unix.Close(fd)
		fallthrough
	case single && errors.Is(err, unix.ENOTDIR):
		return Path{tidyProc(path.Clean(name)), true}, true
	case isMissing(err):
		return Path{path.Clean(name), false}, true
	case !errors.Is(err, unix.ELOOP):
		return Path{}, false
	}
	open.Flags, open.Resolve = open.Flags&^unix.O_DIRECTORY, unix.RESOLVE_NO_MAGICLINKS
	if fd, err = unix.Openat2(unix.AT_FDCWD, name, &open); err != nil {
		return Path{}, false
	}
	defer unix.Close(fd)
	name, err = readlink(unix.AT_FDCWD, ownLink(fd))
	return Path{name, true}, err == nil && isPlainName(name) && !strings.HasPrefix(name, "/proc/")
}

func isMissing(err error) bool { return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) }

// isPlainName reports whether the text of a /proc link is a path and no more.
func isPlainName(name string) bool {
	return path.IsAbs(name) && !strings.HasSuffix(name, deletedSuffix)
}

func ownLink(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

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

// descriptor returns the file behind one of the caller's descriptors, and
// whether it has a place in the file system.
func (c *trapped) descriptor(fd int) (file Path, named bool) {
	name, named := c.linkTarget(c.link(fd))
	if !named {
		name = ownLink(fd)
	}
	return Path{name, true}, named
}

// linkTarget names the file behind one of the caller's /proc links.
func (c *trapped) linkTarget(link string) (name string, named bool) {
	if !c.tree.viewsDiffer.Load() {
		if name, err := readlink(unix.AT_FDCWD, link); err == nil && !strings.HasSuffix(name, deletedSuffix) {
			return name, path.IsAbs(name)
		}
	}
	fd := c.openLink(link)
	if fd < 0 {
		return "", false
	}
	defer unix.Close(fd)
	return c.nameOf(fd)
}

// openLink opens the file behind one of the caller's /proc links, or fails
// the call and returns -1.
func (c *trapped) openLink(link string) int {
	fd, err := unix.Open(link, pathOnly, 0)
	if errors.Is(err, unix.ENOENT) {
		err = unix.EBADF
	}
	if err != nil {
		c.fail(err)
		return -1
	}
	return fd
}

// nameOf returns the supervisor's name for a file that it has opened, and
// whether that name is a place in the file system.
func (c *trapped) nameOf(fd int) (name string, named bool) {
	name, err := readlink(unix.AT_FDCWD, ownLink(fd))
	if err != nil {
		c.fail(err)
	}
	viewsDiffer := c.tree.viewsDiffer.Load()
	switch {
	case !path.IsAbs(name):
		return name, false
	case isPlainName(name) && !viewsDiffer, isAt(fd, name):
		return name, true
	}
	name, deleted := strings.CutSuffix(name, deletedSuffix)
	if deleted && strings.HasPrefix(name, "/memfd:") && identify(fd, "").device == memoryFileDevice() {
		return name, false
	}
	if viewsDiffer {
		name = c.throughMounts(fd, name)
	}
	return name, true
}
