package lookup

import (
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// PathOnly are the flags of an open that only finds a file.
const PathOnly = unix.O_PATH | unix.O_CLOEXEC

// An Identity tells one file, on one mount, from all others.
type Identity struct {
	Device, Inode, Mount uint64
	Kind                 uint16 // the S_IFMT bits
	Driver               uint32 // a device's major number
}

// SameFile reports whether both are of one file, on whichever mounts.
func (i Identity) SameFile(other Identity) bool {
	return i.Device == other.Device && i.Inode == other.Inode
}

func (i Identity) isFileOrFolder() bool { return i.Kind == unix.S_IFREG || i.Kind == unix.S_IFDIR }

// Identify returns the identity of name in dir, or of dir itself if name is
// empty. It is zero for a file that cannot be reached.
func Identify(dir int, name string) Identity {
	file, _ := identify(dir, name, unix.AT_EMPTY_PATH)
	return file
}

func identify(dir int, name string, flags int) (Identity, error) {
	var s unix.Statx_t
	if err := unix.Statx(dir, name, flags|unix.AT_STATX_DONT_SYNC, unix.STATX_TYPE|unix.STATX_INO|unix.STATX_MNT_ID, &s); err != nil {
		return Identity{}, err
	}
	return Identity{unix.Mkdev(s.Dev_major, s.Dev_minor), s.Ino, s.Mnt_id, s.Mode & unix.S_IFMT, s.Rdev_major}, nil
}

// OpenResolved opens a name that has no symlink in it.
func OpenResolved(name string, flags int) (int, error) {
	return unix.Openat2(unix.AT_FDCWD, name, &unix.OpenHow{Flags: uint64(uint32(flags)), Resolve: unix.RESOLVE_NO_SYMLINKS})
}

// CloseQuickly is for a close that cannot block, and spares it the runtime's bookkeeping.
func CloseQuickly(fd int) { _, _, _ = unix.RawSyscall(unix.SYS_CLOSE, uintptr(fd), 0, 0) }

func fileSystemType(fd int) (uint32, error) {
	var fs unix.Statfs_t
	err := unix.Fstatfs(fd, &fs)
	return uint32(fs.Type), err
}

const zfsMagic = 0x2fc12fc1

var stores = []uint32{
	unix.EXT4_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, unix.TMPFS_MAGIC, zfsMagic,
	unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, unix.SQUASHFS_MAGIC, unix.EROFS_SUPER_MAGIC_V1,
}

// isStored reports whether a file is on a file system that no process serves, and that treats all of a user's processes
// alike, whatever their namespaces.
func isStored(fd int) bool {
	kind, err := fileSystemType(fd)
	return err == nil && slices.Contains(stores, kind)
}

// IsLocal is isStored for processes in the same namespaces.
func IsLocal(fd int) bool {
	kind, err := fileSystemType(fd)
	return err == nil && (slices.Contains(stores, kind) || kind == unix.SYSFS_MAGIC || kind == unix.CGROUP_SUPER_MAGIC || kind == unix.CGROUP2_SUPER_MAGIC)
}

// IsAt reports whether name leads the supervisor to the open file, by no symlink.
func IsAt(fd int, name string) bool {
	there, err := OpenResolved(name, PathOnly|unix.O_NOFOLLOW)
	if err != nil {
		return false
	}
	defer unix.Close(there)
	return Identify(fd, "").SameFile(Identify(there, ""))
}

// memoryFileDevice is the device on which memfd_create makes its files.
var memoryFileDevice = sync.OnceValue(func() uint64 {
	fd, _ := unix.MemfdCreate("", unix.MFD_CLOEXEC)
	defer unix.Close(fd)
	return Identify(fd, "").Device
})

// Readlink returns the text of a link in dir, or of dir itself if name is empty.
func Readlink(dir int, name string) (string, error) {
	var buffer [unix.PathMax]byte
	n, err := unix.Readlinkat(dir, name, buffer[:])
	if err != nil {
		return "", err
	}
	return string(buffer[:n]), nil
}
