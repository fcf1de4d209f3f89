package intercept

import (
	"sync"

	"golang.org/x/sys/unix"
)

// An identity tells one file, on one mount, from all others.
type identity struct {
	device, inode, mount uint64
	kind                 uint16 // the S_IFMT bits
	driver               uint32 // a device's major number
}

// identify returns the identity of name in dir, or of dir itself if name is
// empty. It is zero for a file that cannot be reached.
func identify(dir int, name string) identity {
	var s unix.Statx_t
	if unix.Statx(dir, name, unix.AT_EMPTY_PATH|unix.AT_STATX_DONT_SYNC, unix.STATX_TYPE|unix.STATX_INO|unix.STATX_MNT_ID, &s) != nil {
		return identity{}
	}
	return identity{unix.Mkdev(s.Dev_major, s.Dev_minor), s.Ino, s.Mnt_id, s.Mode & unix.S_IFMT, s.Rdev_major}
}

// openResolved opens a name that has no symlink in it.
func openResolved(name string, flags int) (int, error) {
	return unix.Openat2(unix.AT_FDCWD, name, &unix.OpenHow{Flags: uint64(uint32(flags)), Resolve: unix.RESOLVE_NO_SYMLINKS})
}

func fileSystemType(fd int) (uint32, error) {
	var fs unix.Statfs_t
	err := unix.Fstatfs(fd, &fs)
	return uint32(fs.Type), err
}

// isAt reports whether name leads the supervisor to the open file, by no symlink.
func isAt(fd int, name string) bool {
	there, err := openResolved(name, pathOnly|unix.O_NOFOLLOW)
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
