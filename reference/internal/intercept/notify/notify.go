// Package notify receives and answers syscalls by seccomp_unotify(2). The kernel runs the receiving thread on the
// caller's own core, which spares the two wake-ups of a ptrace stop.
package notify

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Listener is the supervisor's end of a seccomp filter. It is safe for concurrent use.
type Listener struct {
	// mu keeps a late answer from using fd once it is closed.
	mu sync.RWMutex
	fd int
}

// An ID names a call that waits for its answer.
type ID uint64

// A Call is struct seccomp_notif.
type Call struct {
	ID     ID
	TID    uint32
	_      uint32
	Number int32
	_      uint32
	_      uint64
	Args   [6]uint64
}

// response is struct seccomp_notif_resp.
type response struct {
	id    ID
	value int64
	errno int32
	flags uint32
}

// addition is struct seccomp_notif_addfd.
type addition struct {
	id                             ID
	flags, source, number, fdFlags uint32
}

// New takes over a listener's descriptor.
func New(fd int) *Listener {
	// Without the flag the listener is slower, but no less right.
	_ = unix.IoctlSetInt(fd, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	return &Listener{fd: fd}
}

func (l *Listener) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	unix.Close(l.fd)
	l.fd = -1
}

// receive waits for a call. Like state, it must not be called once the Listener may be closed.
func (l *Listener) receive() (call Call, errno unix.Errno) {
	_, _, errno = unix.Syscall(unix.SYS_IOCTL, uintptr(l.fd), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&call)))
	return call, errno
}

// state has POLLIN if a call has yet to be received, and POLLHUP if no process is left to make one.
func (l *Listener) state() int16 {
	poll := [1]unix.PollFd{{Fd: int32(l.fd), Events: unix.POLLIN}}
	_, _ = unix.Poll(poll[:], 0)
	return poll[0].Revents
}

// IsPending reports whether the caller still waits for this call's answer.
func (l *Listener) IsPending(id ID) bool {
	return l.control(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&id)) == nil
}

// Continue has the kernel make the call, from its arguments as they are by then.
func (l *Listener) Continue(id ID) {
	l.send(response{id: id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE})
}

// Return ends the call with a result, which is negative for an errno.
func (l *Listener) Return(id ID, result int64) {
	l.send(response{id: id, value: max(result, 0), errno: int32(min(result, 0))})
}

// send can fail only because the caller has died.
func (l *Listener) send(r response) { _ = l.control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&r)) }

// Install ends a call by giving its caller a duplicate of fd. It is for the function that Serve calls, whose threads
// block signals: if one were to interrupt the request, the kernel would have the call return 0, which its caller would take
// for a descriptor. EINPROGRESS says that SIGSTOP has done just that. After any other error the call still waits.
func (l *Listener) Install(id ID, fd, flags int) error {
	a := addition{id: id, flags: unix.SECCOMP_ADDFD_FLAG_SEND, source: uint32(fd), fdFlags: uint32(flags)}
	return l.control(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&a))
}

// control makes a request that waits, at most, for its caller to be scheduled. Told of it, the
// runtime would take the thread's processor away, and wake another thread to look for work.
func (l *Listener) control(request uintptr, arg unsafe.Pointer) error {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for {
		switch _, _, errno := unix.RawSyscall(unix.SYS_IOCTL, uintptr(l.fd), request, uintptr(arg)); errno {
		case 0:
			return nil
		case unix.EINTR:
		default:
			return errno
		}
	}
}
