package bench

import (
	"fmt"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// addition is struct seccomp_notif_addfd.
type addition struct {
	id                             uint64
	flags, source, number, fdFlags uint32
}

// handOver is the least that a supervisor can do for an open and leave no race: it opens the file itself, and gives the
// caller the descriptor. It reports false for an open that is not routine, which the floor then resumes.
func handOver(listener int, n *notification, path string) bool {
	dir, flags := int32(n.args[0]), int(n.args[2])
	if flags&(unix.O_ACCMODE|unix.O_CREAT|unix.O_PATH) != 0 || strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/dev/") {
		return false
	}
	switch {
	case strings.HasPrefix(path, "/"):
	case dir == unix.AT_FDCWD:
		path = fmt.Sprintf("/proc/%d/cwd/%s", n.tid, path)
	default:
		path = fmt.Sprintf("/proc/%d/fd/%d/%s", n.tid, dir, path)
	}
	fd, err := unix.Open(path, flags|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	a := addition{id: n.id, flags: unix.SECCOMP_ADDFD_FLAG_SEND, source: uint32(fd), fdFlags: uint32(flags & unix.O_CLOEXEC)}
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_ADDFD, uintptr(unsafe.Pointer(&a)))
	return errno == 0
}
