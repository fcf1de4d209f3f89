package lookup

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/procfs"
)

const (
	maxSymlinks   = 40 // the kernel's limit for one lookup
	procRootInode = 1
)

// A walker repeats the kernel's lookup of a path for a caller, a component at
// a time, from the caller's own root and directories. See path_resolution(7).
type walker struct {
	*search
	root, at int    // descriptors
	rest     string // what is left of the path
	symlinks int
	ownIDs   []string // the caller's, once the walk has passed through "self"
	lastJump string   // the /proc link by which at was reached, for a file with no name
}

// walk is the slow way to resolve a path, and is right for any.
func (s *search) walk(dir int, name string, how How) {
	root, start := s.entry("root"), procfs.Link(s.TID, dir)
	if how&DirIsRoot != 0 {
		root = start
	} else if path.IsAbs(name) {
		start = root
	}
	w := walker{search: s, root: s.openLink(root), at: s.openLink(start), rest: name}
	defer func() {
		unix.Close(w.root)
		unix.Close(w.at)
	}()
	for s.Failure == 0 {
		w.rest = strings.TrimLeft(w.rest, "/")
		if w.rest == "" {
			s.Name, s.Exists, s.Found = w.name(), true, Found{Identity: Identify(w.at, "")}
			return
		}
		unwalked := w.rest
		if err := w.step(how); err != nil {
			// What /proc lacks for the supervisor, it may have for a caller in other namespaces.
			s.Found = Found{Missing: ErrnoOf(err), IsOrdinary: s.Memo != nil && isMissing(err) && (s.SharesView || isStored(w.at))}
			if !isMissing(err) {
				s.Doubt = ErrnoOf(err)
			}
			s.Name, s.Exists = path.Join(w.name(), unwalked), !isMissing(err)
			return
		}
	}
}

func (w *walker) step(how How) error {
	part, _, _ := strings.Cut(w.rest, "/")
	w.rest = w.rest[len(part):] // a slash that is left makes the kernel follow a symlink
	if part == ".." {
		if Identify(w.at, "") == Identify(w.root, "") {
			return nil
		}
		left, err := Readlink(unix.AT_FDCWD, procfs.OwnLink(w.at)) // moving it would give it another parent
		w.passThrough(path.Base(left))
		w.AnyName = w.AnyName || err != nil
	}
	next, err := unix.Openat(w.at, part, PathOnly|unix.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	if w.rest == "" && how&NoFollow != 0 || Identify(next, "").Kind != unix.S_IFLNK {
		return w.move(next, nil)
	}
	defer unix.Close(next)
	if w.symlinks++; w.symlinks > maxSymlinks {
		return unix.ELOOP
	}
	if isProc(w.at) {
		if Identify(w.at, "").Inode != procRootInode {
			// Such a link leads straight to a file, whatever its text says.
			w.lastJump = w.name() + "/" + part
			w.Jumps, w.Abroad = true, w.Abroad || !strings.HasPrefix(w.lastJump, "/proc/self/")
			return w.move(unix.Openat(w.at, part, PathOnly, 0))
		}
		if part == "self" || part == "thread-self" {
			return w.enterSelf(part)
		}
	}
	target, err := Readlink(next, "")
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

// enterSelf follows /proc/self or /proc/thread-self to the caller, where the
// kernel would lead us to the supervisor.
func (w *walker) enterSelf(link string) error {
	pid, tid := strconv.Itoa(w.PID), strconv.Itoa(w.TID)
	if Identify(w.at, "").Device != Identify(unix.AT_FDCWD, "/proc").Device {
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

// idsInForeignProc returns the caller's ids in the /proc that the walk has
// reached, which may belong to any of the PID namespaces around it.
func (w *walker) idsInForeignProc() (pid, tid string, found bool) {
	own := procfs.ReadStatus(w.entry("status"))
	pids, tids := strings.Fields(own.Field("NStgid")), strings.Fields(own.Field("NSpid"))
	for level, pid := range pids {
		dir := procfs.OwnLink(w.at) + "/" + pid
		if Identify(unix.AT_FDCWD, dir+"/ns/pid") == Identify(unix.AT_FDCWD, w.entry("ns/pid")) &&
			procfs.ReadStatus(dir+"/status").Field("NStgid") == strings.Join(pids[level:], "\t") {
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
