package intercept

import (
	"sync"

	"golang.org/x/sys/unix"
)

// An identity tells one file, on one mount, from all others.
type identity struct {
	device, inode, mount uint64
	kind                 uint16 // the S_IFMT bits
}

// identify returns the identity of name in dir, or of dir itself if name is
// empty. It is zero for a file that cannot be reached.
func identify(dir int, name string) identity {
	var s unix.Statx_t
	if unix.Statx(dir, name, unix.AT_EMPTY_PATH|unix.AT_STATX_DONT_SYNC, unix.STATX_TYPE|unix.STATX_INO|unix.STATX_MNT_ID, &s) != nil {
		return identity{}
	}
	return identity{unix.Mkdev(s.Dev_major, s.Dev_minor), s.Ino, s.Mnt_id, s.Mode & unix.S_IFMT}
}

// isAt reports whether name leads the supervisor to the open file, by no symlink.
func isAt(fd int, name string) bool {
	there, err := unix.Openat2(unix.AT_FDCWD, name, &unix.OpenHow{Flags: pathOnly | unix.O_NOFOLLOW, Resolve: unix.RESOLVE_NO_SYMLINKS})
	if err != nil {
		return false
	}
	defer unix.Close(there)
	want, got := identify(fd, ""), identify(there, "")
	return want.device == got.device && want.inode == got.inode
}

// memoryFileDevice is the device on which memfd_create makes its files.
var memoryFileDevice = sync.OnceValue(func() uint64 {
	fd, _ := unix.MemfdCreate("", unix.MFD_CLOEXEC)
	defer unix.Close(fd)
	return identify(fd, "").device
})

func readlink(dir int, name string) (string, error) {
	var buffer [unix.PathMax]byte
	n, err := unix.Readlinkat(dir, name, buffer[:])
	if err != nil {
		return "", err
	}
	return string(buffer[:n]), nil
}
