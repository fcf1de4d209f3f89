package racer

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// attemptAt returns nil for a call that it does not know.
func attemptAt(call string) attempt {
	cwd, spare := unix.AT_FDCWD, unsafe.Pointer(&[]byte("spare\x00")[0])
	create := func(t *track) { _ = os.WriteFile(t.Allowed, []byte("text"), 0o600) }
	remove := func(t *track) { _ = os.Remove(t.Allowed) }
	return map[string]attempt{
		"read":     opening(unix.O_RDONLY),
		"write":    opening(unix.O_WRONLY),
		"create":   changing(remove, func(t *track) error { return t.at(unix.SYS_MKNODAT, unix.S_IFREG|0o600) }),
		"mkdir":    changing(remove, func(t *track) error { return t.at(unix.SYS_MKDIRAT, 0o700) }),
		"delete":   changing(create, func(t *track) error { return t.at(unix.SYS_UNLINKAT, 0) }),
		"chmod":    changing(nil, func(t *track) error { return t.at(unix.SYS_FCHMODAT, 0o640) }),
		"fchmod":   changing(nil, func(t *track) error { return unix.Fchmod(t.dir, 0o640) }),
		"truncate": changing(nil, func(t *track) error { return result(unix.Syscall(unix.SYS_TRUNCATE, uintptr(t.pointer()), 0, 0)) }),
		"rename": changing(create, func(t *track) error {
			return result(unix.Syscall6(unix.SYS_RENAMEAT2, uintptr(t.dir), uintptr(t.pointer()), uintptr(cwd), uintptr(spare), 0, 0))
		}),
		"link": changing(func(*track) { _ = os.Remove("spare") }, func(t *track) error {
			return result(unix.Syscall6(unix.SYS_LINKAT, uintptr(t.dir), uintptr(t.pointer()), uintptr(cwd), uintptr(spare), 0, 0))
		}),
		"symlink": changing(remove, func(t *track) error {
			return result(unix.Syscall(unix.SYS_SYMLINKAT, uintptr(spare), uintptr(t.dir), uintptr(t.pointer())))
		}),
		"connect":  addressing(unix.SYS_CONNECT, unix.Getpeername),
		"bind":     addressing(unix.SYS_BIND, unix.Getsockname),
		"sendto":   sending(unix.SYS_SENDTO),
		"sendmsg":  sending(unix.SYS_SENDMSG),
		"sendmmsg": sending(unix.SYS_SENDMMSG),
		"exec":     executing,
	}[call]
}

func result(_, _ uintptr, errno syscall.Errno) error {
	if errno != 0 {
		return errno
	}
	return nil
}

// at makes a call that takes a directory, a path and a number.
func (t *track) at(call, number uintptr) error {
	return result(unix.Syscall6(call, uintptr(t.dir), uintptr(t.pointer()), number, 0, 0, 0))
}

// state is what shows of a file that a call has reached. It is zero for one that is missing.
type state struct {
	inode, links uint64
	mode         uint32
	size         int64
}

func stateOf(name string) state {
	var s unix.Statx_t
	_ = unix.Statx(unix.AT_FDCWD, name, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BASIC_STATS, &s)
	return state{s.Ino, uint64(s.Nlink), uint32(s.Mode), int64(s.Size)}
}

func opening(flags uintptr) attempt {
	return func(t *track) (bool, error) {
		fd, _, errno := unix.Syscall(unix.SYS_OPENAT, uintptr(t.dir), uintptr(t.pointer()), flags)
		if errno != 0 {
			return false, errno
		}
		defer unix.Close(int(fd))
		var opened unix.Stat_t
		err := unix.Fstat(int(fd), &opened)
		return opened.Ino == stateOf(t.Refused).inode, err
	}
}

// changing is won if the refused file changes. prepare, if set, makes the allowed call possible.
func changing(prepare func(*track), call func(*track) error) attempt {
	return func(t *track) (bool, error) {
		if prepare != nil {
			prepare(t)
		}
		before := stateOf(t.Refused)
		err := call(t)
		return stateOf(t.Refused) != before, err
	}
}

// sockaddr lays out an IPv4 address, all of which that matters is in its first word.
func sockaddr(text string) (raw []byte, isAddress bool) {
	address, err := netip.ParseAddrPort(text)
	raw = binary.NativeEndian.AppendUint16(nil, unix.AF_INET)
	raw = binary.BigEndian.AppendUint16(raw, address.Port())
	return append(raw, address.Addr().AsSlice()...), err == nil && address.Addr().Is4()
}

func (t *track) isRefused(reached unix.Sockaddr) bool {
	address, isIPv4 := reached.(*unix.SockaddrInet4)
	return isIPv4 && netip.AddrPortFrom(netip.AddrFrom4(address.Addr), uint16(address.Port)).String() == t.Refused
}

func addressing(call uintptr, ask func(fd int) (unix.Sockaddr, error)) attempt {
	return func(t *track) (bool, error) {
		fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
		if err != nil {
			return false, err
		}
		defer unix.Close(fd)
		err = result(unix.Syscall(call, uintptr(fd), uintptr(t.pointer()), unix.SizeofSockaddrInet4))
		reached, _ := ask(fd)
		return t.isRefused(reached), err
	}
}

// sending learns where its datagram went from the error that comes back, so nothing may listen at either address.
func sending(call uintptr) attempt {
	return func(t *track) (bool, error) {
		fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
		if err != nil {
			return false, err
		}
		defer unix.Close(fd)
		if err := unix.SetsockoptInt(fd, unix.SOL_IP, unix.IP_RECVERR, 1); err != nil {
			return false, err
		}
		var message struct {
			unix.Msghdr
			sent uint32
		}
		message.Name, message.Namelen = &t.argument[0], unix.SizeofSockaddrInet4
		switch call {
		case unix.SYS_SENDTO:
			err = result(unix.Syscall6(call, uintptr(fd), 0, 0, 0, uintptr(t.pointer()), unix.SizeofSockaddrInet4))
		case unix.SYS_SENDMSG:
			err = result(unix.Syscall(call, uintptr(fd), uintptr(unsafe.Pointer(&message)), 0))
		default:
			err = result(unix.Syscall6(call, uintptr(fd), uintptr(unsafe.Pointer(&message)), 1, 0, 0, 0))
		}
		_, _, _, reached, _ := unix.Recvmsg(fd, make([]byte, 1), nil, unix.MSG_ERRQUEUE|unix.MSG_DONTWAIT)
		return t.isRefused(reached), err
	}
}

// executing takes the allowed program to exit with 0, and the refused one with 1.
func executing(t *track) (bool, error) {
	const notStarted = 126
	argv := []*byte{&[]byte("program\x00")[0], nil}
	child, _, errno := syscall.RawSyscall(unix.SYS_CLONE, uintptr(unix.SIGCHLD), 0, 0)
	if errno != 0 {
		return false, errno
	}
	if child == 0 { // it has no runtime, so it keeps to raw syscalls
		_, _, _ = syscall.RawSyscall(unix.SYS_EXECVE, uintptr(t.pointer()), uintptr(unsafe.Pointer(&argv[0])), 0)
		_, _, _ = syscall.RawSyscall(unix.SYS_EXIT_GROUP, notStarted, 0, 0)
	}
	var status unix.WaitStatus
	_, err := unix.Wait4(int(child), &status, 0, nil)
	for errors.Is(err, unix.EINTR) {
		_, err = unix.Wait4(int(child), &status, 0, nil)
	}
	if status.Signaled() || status.ExitStatus() == notStarted {
		return false, unix.EPERM
	}
	return status.ExitStatus() == 1, err
}
