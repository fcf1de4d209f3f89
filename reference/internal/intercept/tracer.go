package intercept

import (
	"errors"
	"fmt"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/trap"
)

// Everything in this file runs on the tracer's thread. A ptrace request that
// fails with ESRCH met a thread that was killed; wait will report its end, or
// the exec by which a sibling has taken its id.

// syscallStop is the stop signal of PTRACE_SYSCALL under PTRACE_O_TRACESYSGOOD.
const syscallStop = unix.SIGTRAP | 0x80

// A report is what wait says of one thread.
type report struct {
	tid    int
	status syscall.WaitStatus
}

// trace answers ptrace stops until no tracee is left.
func (t *Tree) trace() error {
	var round []report
	for t.bell.Answer(); !t.empty() || len(t.orphans) > 0; t.bell.Answer() {
		t.admitWaiting()
		if !t.bell.MayBlock() {
			continue
		}
		var err error
		if round, err = t.collect(round[:0]); err != nil {
			t.Kill()
			return fmt.Errorf("wait for supervised processes: %w", err)
		}
		for _, r := range round {
			switch thread := t.find(r.tid); {
			case !r.status.Stopped():
				t.onEnd(r.tid, r.status)
			case thread == nil:
				t.onStranger(r.tid, r.status)
			default:
				t.onStop(thread, r.status)
			}
		}
	}
	return nil
}

// collect waits for one report, and then takes all others that are ready. wait
// always looks at the threads in the same order, so to answer each report as it
// comes would starve those that are last.
func (t *Tree) collect(round []report) ([]report, error) {
	tid, status, err := wait(-1, 0)
	t.bell.Awake()
	if errors.Is(err, unix.EINTR) {
		return round, nil
	}
	for ; tid > 0; tid, status = poll() {
		// A second report means that the thread of the first was killed, and its id may be another's by now.
		round = slices.DeleteFunc(round, func(r report) bool { return r.tid == tid && r.status.Stopped() })
		round = append(round, report{tid, status})
	}
	return round, err
}

func (t *Tree) onEnd(tid int, status syscall.WaitStatus) {
	if tid == t.root && !t.rootEnded {
		t.status, t.rootEnded = status, true
	}
	delete(t.orphans, tid)
	if owner := t.twins[tid]; owner != nil {
		owner.twin.CompareAndSwap(int64(tid), 0)
		delete(t.twins, tid)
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
	event, signal := status>>16, status.StopSignal()
	if event == unix.PTRACE_EVENT_SECCOMP || signal == syscallStop {
		t.onSyscall(thread)
		return
	}
	if between := thread.between; between != nil {
		thread.between = nil
		between(false)
	}
	switch {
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
	case t.detaching && thread.afterwards == nil:
		request = unix.PTRACE_DETACH
		t.forget(thread.TID)
	case t.attached, thread.afterwards != nil, thread.diverted:
		request = unix.PTRACE_SYSCALL
	}
	thread.leftWithVault = thread.process.hasVault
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
		if !thread.diverted {
			thread.acceptSignals()
		}
		t.resume(thread, 0)
	case info.op == unix.PTRACE_SYSCALL_INFO_SECCOMP && (t.attached || info.filterData != trap.Mark):
		// The tracee's own filter asked for a tracer, and would have found none.
		thread.beforeFilter = false
		t.release(thread, Fail(unix.ENOSYS))
	case t.attached && info.request().endsThread():
		t.letExit(thread)
	case t.attached || info.op == unix.PTRACE_SYSCALL_INFO_SECCOMP:
		t.onEntry(thread, info.request(), false)
	case info.request().isFast():
		thread.diverted = false
		t.onEntry(thread, info.request(), true)
	default: // a signal's handler has come before the diverted call
		thread.acceptSignals()
		t.resume(thread, 0)
	}
}

func (t *Tree) onEntry(thread *tracee, r request, beforeFilter bool) {
	between := thread.between
	thread.between, thread.beforeFilter = nil, beforeFilter
	if current := thread.run.Load(); between != nil && current != nil && current.call.request == r && current.keepsClaim() {
		between(true)
		t.resume(thread, 0)
		return
	}
	t.endRun(thread)
	t.admit(thread, r)
}

// release ends a stop at the entry of a syscall that is not to run.
func (t *Tree) release(thread *tracee, verdict Verdict) {
	t.skip(thread, func() error { return skipSyscall(thread.TID, verdict.returned()) })
}

// skip resumes a thread whose call the given change of registers cancels.
func (t *Tree) skip(thread *tracee, change func() error) {
	if thread.beforeFilter && thread.afterwards == nil {
		// The thread's own seccomp filter has yet to run, and might kill it for a call with no number.
		t.errand(thread, unix.SYS_GETPID, [6]uint64{}, func(int64) error { return change() })
		return
	}
	err := change()
	if err == nil && t.attached && thread.afterwards == nil {
		// Its own seccomp filter runs after this stop, and may put an errno over the result.
		var changed unix.PtraceRegs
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
