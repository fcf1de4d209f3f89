package intercept

import (
	"errors"
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/trap"
)

// Everything in this file runs on the tracer's thread. A ptrace request that
// fails with ESRCH met a thread that was killed; wait will report its end, or
// the exec by which a sibling has taken its id.

// syscallStop is the stop signal of PTRACE_SYSCALL under PTRACE_O_TRACESYSGOOD.
const syscallStop = unix.SIGTRAP | 0x80

// trace answers ptrace stops until no tracee is left.
func (t *Tree) trace() error {
	defer t.bell.close()
	for t.bell.answer(); !t.empty(); t.bell.answer() {
		if !t.bell.mayBlock() {
			continue
		}
		tid, status, err := wait(-1, 0)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			t.Kill()
			return fmt.Errorf("wait for supervised processes: %w", err)
		case status.Stopped():
			t.bell.awake()
			t.onStop(t.recognise(tid), status)
		default:
			t.bell.awake()
			t.onEnd(tid, status)
		}
	}
	return nil
}

// recognise copes with a child that stops before its parent has announced it.
func (t *Tree) recognise(tid int) *tracee {
	if known := t.find(tid); known != nil {
		return known
	}
	if unix.Tgkill(tid, tid, 0) == nil { // a new process, which spares reading its status
		return t.add(Thread{tid, tid})
	}
	return t.add(Thread{Thread{TID: tid}.status().number("Tgid"), tid})
}

func (t *Tree) onEnd(tid int, status syscall.WaitStatus) {
	if tid == t.root && !t.rootEnded {
		t.status, t.rootEnded = status, true
	}
	// The kernel reports a process's first thread last.
	if gone := t.forget(tid); gone != nil && gone.PID == tid {
		t.handler.Exited(tid)
	}
}

func (t *Tree) onStop(thread *tracee, status syscall.WaitStatus) {
	if t.attached && !thread.killOnExit {
		thread.killOnExit = true
		_ = unix.PtraceSetOptions(thread.TID, traceOptions|unix.PTRACE_O_EXITKILL)
	}
	switch event, signal := status>>16, status.StopSignal(); {
	case event == unix.PTRACE_EVENT_SECCOMP, signal == syscallStop:
		t.onSyscall(thread)
	case event == unix.PTRACE_EVENT_EXEC:
		t.onExec(thread)
	case event == unix.PTRACE_EVENT_STOP && signal != unix.SIGTRAP:
		t.onGroupStop(thread)
	case event == unix.PTRACE_EVENT_STOP:
		t.onPause(thread)
	case event != 0:
		t.onChild(thread)
	default:
		t.onSignal(thread, signal)
	}
}

// resume lets a stopped thread go on, with a signal or without.
func (t *Tree) resume(thread *tracee, signal syscall.Signal) {
	request := unix.PTRACE_CONT
	switch {
	case t.detaching:
		request = unix.PTRACE_DETACH
		t.forget(thread.TID)
	case t.attached, thread.afterwards != nil:
		request = unix.PTRACE_SYSCALL
	}
	_ = ptrace(request, thread.TID, 0, uintptr(signal))
}

func (t *Tree) onSyscall(thread *tracee) {
	info, err := syscallInfo(thread.TID)
	switch {
	case err != nil:
		thread.giveUp(err)
	case info.op == unix.PTRACE_SYSCALL_INFO_EXIT:
		if afterwards := thread.afterwards; afterwards != nil {
			thread.afterwards = nil
			afterwards(info.result())
		}
		t.resume(thread, 0)
	case info.op == unix.PTRACE_SYSCALL_INFO_SECCOMP && (t.attached || info.filterData != trap.Mark):
		// The tracee's own filter asked for a tracer, and would have found none.
		t.release(thread, Fail(unix.ENOSYS))
	case t.attached && info.request().endsThread():
		t.letExit(thread)
	default:
		t.judge(t.decode(thread, info.request(), nil))
	}
}

// release ends a stop at the entry of a syscall.
func (t *Tree) release(thread *tracee, verdict Verdict) {
	if !verdict.Allows() {
		t.skip(thread, func() error { return skipSyscall(thread.TID, verdict.returned()) })
		return
	}
	t.resume(thread, 0)
}

// skip resumes a thread whose call the given change of registers cancels.
func (t *Tree) skip(thread *tracee, change func() error) {
	var changed unix.PtraceRegs
	err := change()
	if err == nil && t.attached {
		// Its own seccomp filter runs after this stop, and may put an errno over the result.
		err = unix.PtraceGetRegs(thread.TID, &changed)
		thread.afterwards = func(int64) { _ = unix.PtraceSetRegs(thread.TID, &changed) }
	}
	if err != nil {
		thread.giveUp(err)
		return
	}
	t.resume(thread, 0)
}

// giveUp kills a stopped thread that cannot be controlled.
func (t Thread) giveUp(cause error) {
	if !errors.Is(cause, unix.ESRCH) {
		t.kill()
	}
}

// onChild records a new thread or process at once, so that the tree is not
// taken for empty should its parent end first.
func (t *Tree) onChild(parent *tracee) {
	message, err := unix.PtraceGetEventMsg(parent.TID)
	if tid := int(message); err == nil && t.find(tid) == nil && isTracedByUs(tid) {
		child := Thread{tid, tid}
		if unix.Tgkill(parent.PID, tid, 0) == nil {
			child.PID = parent.PID
		}
		t.add(child)
	}
	parent.afterwards = nil
	t.resume(parent, 0)
}

// killEscapee deals with a clone3 that made a child which nobody traces.
func (t *Tree) killEscapee(parent Thread) {
	for _, stray := range t.unseized() {
		if !isTracedByUs(stray.TID) {
			stray.kill()
		}
	}
	parent.kill()
}

// onExec sees the process before the new program's first instruction. The
// other threads are gone, and the one that called exec has taken over the id
// of the first.
func (t *Tree) onExec(first *tracee) {
	former, err := unix.PtraceGetEventMsg(first.TID)
	if err != nil {
		first.kill()
		return
	}
	var allowed Exec
	if caller := t.find(int(former)); caller != nil {
		allowed = caller.allowedExec
	}
	t.forget(int(former))
	t.forget(first.TID)
	t.judge(t.decodeLoaded(t.add(first.Thread), allowed))
}
