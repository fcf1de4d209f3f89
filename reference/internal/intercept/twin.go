package intercept

import (
	"errors"

	"golang.org/x/sys/unix"
)

// Before Linux 6.9 the supervisor can take a descriptor only from the first
// thread of a process. If that has ended, or has a table of descriptors of its
// own, the caller is made to start a twin: a process that shares its table, never
// runs, and is killed when the caller ends.

// pidfdThread is PIDFD_THREAD. A test replaces it with a flag that no kernel knows.
var pidfdThread = unix.O_EXCL

// Dup returns a descriptor of the supervisor's for the same open file as the
// calling thread's fd. The caller closes it.
func (e *Event) Dup(fd int) (int, error) {
	pidfd, err := unix.PidfdOpen(e.TID, pidfdThread)
	if errors.Is(err, unix.EINVAL) {
		holder := e.PID
		if e.twin != 0 {
			holder = e.twin
		}
		if holder != e.TID && !mayShare(holder, e.TID, kcmpFiles) {
			return -1, unix.ESRCH
		}
		pidfd, err = unix.PidfdOpen(holder, 0)
	}
	if err != nil {
		return -1, err
	}
	defer unix.Close(pidfd)
	return unix.PidfdGetfd(pidfd, fd, 0)
}

// dup is Dup for a decoder. It fails the call, or asks for a twin, and then returns -1.
func (c *trapped) dup(fd int) int {
	ours, err := c.Dup(fd)
	if err != nil {
		c.needsTwin = errors.Is(err, unix.ESRCH) && c.TID != c.PID
		c.fail(err)
	}
	return ours
}

// makeTwin runs on the tracer's thread.
func (t *Tree) makeTwin(thread *tracee) {
	thread.killTwin()
	thread.awaitsTwin = true
	// With no exit signal it is hidden from the process's own wait.
	t.errand(thread, unix.SYS_CLONE, [6]uint64{unix.CLONE_VM | unix.CLONE_FILES}, func(int64) error {
		if thread.awaitsTwin {
			thread.awaitsTwin = false
			return skipSyscall(thread.TID, -int64(unix.EAGAIN))
		}
		return thread.again()
	})
}

func (t *Tree) onTwin(parent *tracee, pid int) {
	parent.awaitsTwin = false
	parent.twin.Store(int64(pid))
	t.twins[pid] = parent
	delete(t.orphans, pid)
}

func (thread *tracee) killTwin() {
	if pid := int(thread.twin.Swap(0)); pid != 0 {
		Leader(pid).kill()
	}
}
