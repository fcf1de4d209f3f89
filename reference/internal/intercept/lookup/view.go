package lookup

import (
	"path"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/procfs"
)

// resolveInView lets the kernel resolve the path from the caller's own root or directory, and so in its mounts. It is
// sure only of a stored file that exists, on a path that neither climbs out of where it starts nor jumps through /proc.
func (s *search) resolveInView(dir int, name string, how How) (sure bool) {
	link, open := procfs.Link(s.TID, dir), unix.OpenHow{Flags: PathOnly, Resolve: unix.RESOLVE_BENEATH}
	if path.IsAbs(name) {
		link, open.Resolve = s.entry("root"), unix.RESOLVE_IN_ROOT
	}
	if open.Resolve |= unix.RESOLVE_NO_MAGICLINKS; s.Memo == nil {
		open.Resolve |= unix.RESOLVE_NO_SYMLINKS // whose text would be part of the Route
	}
	at, err := unix.Open(link, PathOnly, 0)
	if err != nil {
		return false
	}
	found := pin{fd: at}
	defer func() {
		if sure && s.Memo != nil {
			s.Memo.pinned = &pin{found.fd, found.entry, s.Identity}
		} else {
			CloseQuickly(found.fd)
		}
	}()
	if how&NoFollow != 0 {
		if name, found.entry = path.Split(name); found.entry == "" || found.entry == "." || found.entry == ".." {
			return false
		}
	}
	if name != "" {
		if at, err = unix.Openat2(at, name, &open); err != nil {
			return false
		}
		CloseQuickly(found.fd)
		found.fd = at
	}
	if found.entry != "" {
		if at, err = unix.Openat(at, found.entry, PathOnly|unix.O_NOFOLLOW, 0); err != nil {
			return false
		}
		defer CloseQuickly(at)
	}
	file := Identify(at, "")
	if !file.isFileOrFolder() || !isStored(at) {
		return false
	}
	s.Name, _ = s.nameOf(at)
	s.Exists, s.Found = true, Found{Identity: file, IsOrdinary: s.Memo != nil}
	return true
}

// A pin holds on to a file in a caller's mounts, where the supervisor's name for it would not lead.
type pin struct {
	fd int
	// entry, if set, is the file's name in the folder fd. O_NOFOLLOW cannot open a file through /proc.
	entry string
	file  Identity
}

func (p *pin) open(flags int) (int, error) {
	open := unix.OpenHow{Flags: uint64(uint32(flags))}
	if p.entry == "" {
		return unix.Openat2(unix.AT_FDCWD, procfs.OwnLink(p.fd), &open)
	}
	open.Resolve = unix.RESOLVE_NO_SYMLINKS
	fd, err := unix.Openat2(p.fd, p.entry, &open)
	if err == nil && Identify(fd, "") != p.file {
		CloseQuickly(fd)
		return -1, unix.ESTALE
	}
	return fd, err
}
