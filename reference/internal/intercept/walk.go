package intercept

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	maxSymlinks   = 40 // the kernel's limit for one lookup
	procRootInode = 1
)

// A walker repeats the kernel's lookup of a path for a tracee, a component at
// a time, from the tracee's own root and directories. See path_resolution(7).
type walker struct {
	*trapped
	root, at int    // descriptors
	rest     string // what is left of the path
	symlinks int
	ownIDs   []string // the tracee's, once the walk has passed through "self"
	lastJump string   // the /proc link by which at was reached, for a file with no name
}

// walk is the slow way to resolve a path, and is right for any.
func (c *trapped) walk(dir int, name string, how lookup) Path {
	root, start := c.proc("root"), c.link(dir)
	if how&dirIsRoot != 0 {
		root = start
	} else if path.IsAbs(name) {
		start = root
	}
	w := walker{trapped: c, root: c.openLink(root), at: c.openLink(start), rest: name}
	defer func() {
		unix.Close(w.root)
		unix.Close(w.at)
	}()
	for c.settled == nil {
		w.rest = strings.TrimLeft(w.rest, "/")
		if w.rest == "" {
			c.found = found{identity: identify(w.at, "")}
			return Path{w.name(), true}
		}
		unwalked := w.rest
		if err := w.step(how); err != nil {
			c.found = found{missing: errnoOf(err)}
			if !isMissing(err) {
				c.doubt = errnoOf(err)
			}
			return Path{path.Join(w.name(), unwalked), !isMissing(err)}
		}
	}
	return Path{}
}

func (w *walker) step(how lookup) error {
	part, _, _ := strings.Cut(w.rest, "/")
	w.rest = w.rest[len(part):] // a slash that is left makes the kernel follow a symlink
	if part == ".." {
		if identify(w.at, "") == identify(w.root, "") {
			return nil
		}
		left, _ := readlink(unix.AT_FDCWD, ownLink(w.at)) // moving it would give it another parent
		w.passThrough(path.Base(left))
	}
	next, err := unix.Openat(w.at, part, pathOnly|unix.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	if w.rest == "" && how&noFollow != 0 || identify(next, "").kind != unix.S_IFLNK {
		return w.move(next, nil)
	}
	defer unix.Close(next)
	if w.symlinks++; w.symlinks > maxSymlinks {
		return unix.ELOOP
	}
	if isProc(w.at) {
		if identify(w.at, "").inode != procRootInode {
			// Such a link leads straight to a file, whatever its text says.
			w.lastJump = w.name() + "/" + part
			w.claim.uses, w.claim.jumps = descriptors|workingDir, true
			w.claim.abroad = w.claim.abroad || !strings.HasPrefix(w.lastJump, "/proc/self/")
			return w.move(unix.Openat(w.at, part, pathOnly, 0))
		}
		if part == "self" || part == "thread-self" {
			return w.enterSelf(part)
		}
	}
	target, err := readlink(next, "")
	if err != nil {
		return err
	}
	w.passThrough(target)
	w.rest = target + w.rest
	if path.IsAbs(target) {
		return w.move(unix.FcntlInt(uintptr(w.root), unix.F_DUPFD_CLOEXEC, 0))
	}
	return nil
}

func (w *walker) move(to int, err error) error {
	if err == nil {
		unix.Close(w.at)
		w.at = to
	}
	return err
}

// enterSelf follows /proc/self or /proc/thread-self to the tracee, where the
// kernel would lead us to the supervisor.
func (w *walker) enterSelf(link string) error {
	pid, tid := strconv.Itoa(w.PID), strconv.Itoa(w.TID)
	if identify(w.at, "").device != identify(unix.AT_FDCWD, "/proc").device {
		var found bool
		if pid, tid, found = w.idsInForeignProc(); !found {
			return unix.EACCES
		}
	}
	w.ownIDs = []string{pid, tid}
	if link == "thread-self" {
		pid += "/task/" + tid
	}
	w.rest = pid + w.rest
	return nil
}

// idsInForeignProc returns the tracee's ids in the /proc that the walk has
// reached, which may belong to any of the PID namespaces around it.
func (w *walker) idsInForeignProc() (pid, tid string, found bool) {
	own := w.status()
	pids, tids := strings.Fields(own.field("NStgid")), strings.Fields(own.field("NSpid"))
	for level, pid := range pids {
		dir := ownLink(w.at) + "/" + pid
		if identify(unix.AT_FDCWD, dir+"/ns/pid") == identify(unix.AT_FDCWD, w.proc("ns/pid")) &&
			readStatus(dir+"/status").field("NStgid") == strings.Join(pids[level:], "\t") {
			return pid, tids[level], true
		}
	}
	return "", "", false
}

// name returns the name of where the walk stands.
func (w *walker) name() string {
	name, named := w.nameOf(w.at)
	if !named && w.lastJump != "" {
		return w.lastJump
	}
	name = tidyProc(name)
	if rest, inProc := strings.CutPrefix(name, "/proc/"); inProc {
		id, entry, _ := strings.Cut(rest, "/")
		if slices.Contains(w.ownIDs, id) {
			return path.Join("/proc/self", entry)
		}
	}
	return name
}

func isProc(fd int) bool {
	kind, _ := fileSystemType(fd)
	return kind == unix.PROC_SUPER_MAGIC
}
