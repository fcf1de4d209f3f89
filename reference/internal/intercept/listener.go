package intercept

import (
	"errors"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A listener receives the fast calls, by seccomp_unotify(2). The kernel runs
// it on the caller's own core, which spares the two wake-ups of a ptrace stop.
type listener struct {
	// mu keeps a late verdict from using fd once it is closed.
	mu sync.RWMutex
	fd int
}

// notification is struct seccomp_notif.
type notification struct {
	id         uint64
	tid, flags uint32
	number     int32
	arch       uint32
	pc         uint64
	args       [6]uint64
}

// response is struct seccomp_notif_resp.
type response struct {
	id    uint64
	value int64
	errno int32
	flags uint32
}

func newListener(fd int) *listener {
	// Without the flag the listener is slower, but no less right.
	_ = unix.IoctlSetInt(fd, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	return &listener{fd: fd}
}

// serve judges notifications on a thread of its own, until stop is called.
func (l *listener) serve(t *Tree) (stop func()) {
	bells := make(chan *doorbell)
	stopped := false
	go func() {
		runtime.LockOSThread()
		blockSignals()
		bell := newDoorbell()
		defer bell.close()
		bells <- bell
		for ; !stopped; bell.answer() {
			if bell.mayBlock() && !l.serveOne(t, bell) {
				return
			}
		}
	}()
	bell := <-bells
	return func() {
		bell.post(func() { stopped = true })
		<-bell.closed
		l.mu.Lock()
		defer l.mu.Unlock()
		unix.Close(l.fd)
		l.fd = -1
	}
}

// serveOne reports whether more notifications may come.
func (l *listener) serveOne(t *Tree, bell *doorbell) bool {
	var n notification
	err := blockingIoctl(l.fd, unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&n))
	bell.awake()
	switch {
	case errors.Is(err, unix.EINTR):
		return true
	case errors.Is(err, unix.ENOENT): // a signal took the call back, or the last tracee has gone
		return !l.isAbandoned()
	case err != nil:
		t.Kill()
		return false
	}
	caller := t.find(int(n.tid))
	if caller == nil {
		// Every traced thread is known before it runs, so this one escaped.
		if l.isPending(n.id) {
			_ = unix.Kill(int(n.tid), unix.SIGKILL)
		}
		return true
	}
	if current := caller.run.Load(); current != nil { // a diverted call, which the tracer has allowed
		current.entered.Store(true)
		l.reply(n.id, Allow())
		current.awaitsListener.Store(false)
		return true
	}
	t.judgeNotified(caller, request{number: int(n.number), args: n.args}, n.id)
	return true
}

func (l *listener) isAbandoned() bool {
	poll := []unix.PollFd{{Fd: int32(l.fd)}}
	_, err := unix.Poll(poll, 0)
	return err == nil && poll[0].Revents&unix.POLLHUP != 0
}

// isPending reports whether the caller still waits for this notification's answer.
func (l *listener) isPending(id uint64) bool {
	return l.control(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&id)) == nil
}

func (l *listener) reply(id uint64, verdict Verdict) {
	r := response{id: id}
	switch result := verdict.returned(); {
	case verdict.Allows():
		r.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	case result < 0:
		r.errno = int32(result)
	default:
		r.value = result
	}
	// The only failure is that the caller has died.
	_ = l.control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&r))
}

// addition is struct seccomp_notif_addfd.
type addition struct {
	id                             uint64
	flags, source, number, fdFlags uint32
}

// install ends a call by giving its caller a duplicate of fd.
//
// If a signal were to interrupt the request, the kernel would have the call return
// 0, which its caller would take for a descriptor. So the thread must block them.
func (l *listener) install(c *trapped, fd, flags int) {
	a := addition{id: *c.notification, flags: unix.SECCOMP_ADDFD_FLAG_SEND, source: uint32(fd), fdFlags: uint32(flags)}
	switch err := l.control(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&a)); {
	case err == nil:
	case errors.Is(err, unix.EINPROGRESS): // SIGSTOP has done just that
		c.kill()
	default: // such as EMFILE
		l.reply(a.id, Fail(errnoOf(err)))
	}
}

// control makes a request that waits, at most, for its caller to be scheduled. Told of it, the
// runtime would take the thread's processor away, and wake another thread to look for work.
func (l *listener) control(request uintptr, arg unsafe.Pointer) error {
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
