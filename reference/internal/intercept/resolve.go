package intercept

import (
	"cmp"
	"errors"
	"path"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// A lookup says how a syscall treats its path.
type lookup int

const (
	follow      lookup = 0
	noFollow    lookup = 1 << iota // a symlink at the end is itself meant
	emptyIsDir                     // an empty path means the directory descriptor
	dirIsRoot                      // the directory descriptor stands for "/"
	ignoreSlash                    // slashes at the end do not make it follow a symlink

	// asEntry is for a call that makes, moves or removes a name.
	asEntry = noFollow | ignoreSlash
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

// found is what a lookup has learnt besides a name.
type found struct {
	identity identity
	// isOrdinary is set for a regular file or a directory that opens alike for the supervisor.
	isOrdinary bool
	// missing is the lookup's error, if nothing is there.
	missing syscall.Errno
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
		c.found = found{identity: identify(unix.AT_FDCWD, c.link(dir))}
		return file
	}
	if how&ignoreSlash != 0 {
		name = cmp.Or(strings.TrimRight(name, "/"), "/")
	}
	if !path.IsAbs(name) || how&dirIsRoot != 0 {
		c.countFrom(dir)
	}
	if how&dirIsRoot == 0 && (!c.tree.viewsDiffer.Load() || c.tree.isPeer(c.tracee)) {
		if file, sure := c.resolveDirectly(dir, name, how); sure {
			return file
		}
	}
	c.passThrough(name)
	file := c.walk(dir, name, how)
	c.passThrough(file.Name)
	return file
}

// resolveDirectly lets the kernel resolve the path for the supervisor, in a
// few syscalls. That gives the tracee's answer as long as both see the same
// mounts and the path keeps out of /proc.
func (c *trapped) resolveDirectly(dir int, name string, how lookup) (file Path, sure bool) {
	if !path.IsAbs(name) {
		link := c.link(dir)
		base, err := readlink(unix.AT_FDCWD, link)
		if err != nil || !isPlainName(base) || c.tree.viewsDiffer.Load() && identify(unix.AT_FDCWD, base) != identify(unix.AT_FDCWD, link) {
			return Path{}, false
		}
		name = base + "/" + name
	}
	flags := pathOnly
	if how&noFollow != 0 {
		flags |= unix.O_NOFOLLOW
	}
	c.passThrough(name)
	// With no symlink on the way, cleaning the text is resolving it.
	fd, err := openResolved(name, flags)
	switch {
	case err == nil:
		defer closeQuickly(fd)
		c.examine(fd)
		return Path{tidyProc(path.Clean(name)), true}, true
	case isMissing(err):
		c.found = found{missing: errnoOf(err)}
		return Path{path.Clean(name), false}, true
	case !errors.Is(err, unix.ELOOP):
		return Path{}, false
	}
	if fd, err = unix.Openat2(unix.AT_FDCWD, name, &unix.OpenHow{Flags: uint64(flags), Resolve: unix.RESOLVE_NO_MAGICLINKS}); err != nil {
		return Path{}, false
	}
	defer closeQuickly(fd)
	c.examine(fd)
	name, err = readlink(unix.AT_FDCWD, ownLink(fd))
	// A call on a socket may wait for long, so it must not claim every name.
	sure = err == nil && isPlainName(name) && !strings.HasPrefix(name, "/proc/") && c.found.identity.kind != unix.S_IFSOCK
	c.claim.anyName = c.claim.anyName || sure
	return Path{name, true}, sure
}

func (c *trapped) examine(fd int) {
	id := identify(fd, "")
	c.found = found{identity: id, isOrdinary: c.notification != nil && (id.kind == unix.S_IFREG || id.kind == unix.S_IFDIR) && isLocal(fd)}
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
	c.countFrom(fd)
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
