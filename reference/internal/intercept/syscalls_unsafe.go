package intercept

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The syscalls that x/sys/unix does not wrap, or not in the form we need.

func asError(errno syscall.Errno) error {
	if errno != 0 {
		return errno
	}
	return nil
}

func ptrace(request, tid int, addr, data uintptr) error {
	_, _, errno := unix.RawSyscall6(unix.SYS_PTRACE, uintptr(request), uintptr(tid), addr, data, 0, 0)
	return asError(errno)
}

func ptracePointer(request, tid int, addr uintptr, data unsafe.Pointer) error {
	_, _, errno := unix.RawSyscall6(unix.SYS_PTRACE, uintptr(request), uintptr(tid), addr, uintptr(data), 0, 0)
	return asError(errno)
}

// ownTracees keeps wait from reaping what the supervisor's other threads start.
const ownTracees = unix.WALL | unix.WNOTHREAD

func wait(pid, options int) (tid int, status syscall.WaitStatus, err error) {
	tid, err = syscall.Wait4(pid, &status, options|ownTracees, nil)
	return tid, status, err
}

// poll is a wait for any tracee that does not block. It returns 0 if none has anything to report.
func poll() (tid int, status syscall.WaitStatus) {
	found, _, errno := unix.RawSyscall6(unix.SYS_WAIT4, ^uintptr(0), uintptr(unsafe.Pointer(&status)), unix.WNOHANG|ownTracees, 0, 0, 0)
	if errno != 0 {
		return 0, 0
	}
	return int(found), status
}

// What kcmp can compare.
const (
	kcmpFile  = 0
	kcmpFiles = 2
	kcmpFS    = 3
)

// mayShare reports false only if two threads certainly do not share a resource.
func mayShare(a, b int, resource uintptr) bool {
	order, _, errno := unix.RawSyscall6(unix.SYS_KCMP, uintptr(a), uintptr(b), resource, 0, 0, 0)
	return errno != 0 || order == 0
}

// InheritedFromUser reports whether a descriptor is certainly the supervisor's own of that number, and so one that the
// session was started with. The same file, opened anew, is not.
func (t Thread) InheritedFromUser(fd int) bool {
	order, _, errno := unix.RawSyscall6(unix.SYS_KCMP, uintptr(t.TID), uintptr(unix.Getpid()), kcmpFile, uintptr(fd), uintptr(fd), 0)
	return errno == 0 && order == 0
}

// transfer copies to or from a thread's memory.
func (t Thread) transfer(call uintptr, addr uint64, buf []byte) error {
	if len(buf) == 0 {
		return nil
	}
	local, remote := unix.Iovec{Base: unsafe.SliceData(buf), Len: uint64(len(buf))}, unix.RemoteIovec{Base: uintptr(addr), Len: len(buf)}
	n, _, errno := unix.Syscall6(call, uintptr(t.TID), uintptr(unsafe.Pointer(&local)), 1, uintptr(unsafe.Pointer(&remote)), 1, 0)
	if errno == 0 && int(n) < len(buf) {
		return unix.EFAULT
	}
	return asError(errno)
}

// setStatusFlags cannot block, so it spares the listener the runtime's bookkeeping.
func setStatusFlags(fd, flags int) error {
	_, _, errno := unix.RawSyscall(unix.SYS_FCNTL, uintptr(fd), unix.F_SETFL, uintptr(flags))
	return asError(errno)
}

// isTracedByUs reports whether the calling thread has yet to hear of tid's end.
func isTracedByUs(tid int) bool {
	return unix.Waitid(unix.P_PID, tid, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT|ownTracees, nil) == nil
}

// stopInfo is struct ptrace_syscall_info.
type stopInfo struct {
	op             uint8
	arch           uint32
	pc, stack      uint64
	numberOrResult uint64
	args           [6]uint64
	filterData     uint32
}

func syscallInfo(tid int) (info stopInfo, err error) {
	err = ptracePointer(unix.PTRACE_GET_SYSCALL_INFO, tid, unsafe.Sizeof(info), unsafe.Pointer(&info))
	return info, err
}

func (s *stopInfo) result() int64 { return int64(s.numberOrResult) }

func (s *stopInfo) request() request {
	number := int(int32(s.numberOrResult))
	foreign := s.arch != nativeArch || number >= 0 && number&foreignNumberBit != 0
	return request{foreign: foreign, number: number, args: s.args}
}

// signalSender returns the process that sent the signal at which tid is stopped.
func signalSender(tid int) int {
	var info struct {
		_   [4]int32
		pid int32
		_   [108]byte
	}
	_ = ptracePointer(unix.PTRACE_GETSIGINFO, tid, 0, unsafe.Pointer(&info))
	return int(info.pid)
}

// signalMask gets or sets the signals that a stopped thread blocks.
func signalMask(request, tid int, mask *uint64) error {
	return ptracePointer(request, tid, unsafe.Sizeof(*mask), unsafe.Pointer(mask))
}

// socketName makes a getsockname or getpeername call. A socket with no such
// name gives the zero Address.
func socketName(call uintptr, fd int) Address {
	var raw [maxSockaddr]byte
	size := uint32(len(raw))
	if _, _, errno := unix.RawSyscall(call, uintptr(fd), uintptr(unsafe.Pointer(&raw)), uintptr(unsafe.Pointer(&size))); errno != 0 {
		return Address{}
	}
	return parseAddress(raw[:min(size, maxSockaddr)])
}
