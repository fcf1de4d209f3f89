package intercept

import (
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/doorbell"
)

// The kernel's private errors for a call that a signal interrupted.
const (
	errRestartUnlessHandled syscall.Errno = 512 // ERESTARTSYS: EINTR if the handler lacks SA_RESTART
	errRestartAlways        syscall.Errno = 513 // ERESTARTNOINTR
	errRestartIfUnhandled   syscall.Errno = 514 // ERESTARTNOHAND: EINTR if there is a handler
)

// onSignal passes on a signal that a thread is about to take.
func (t *Tree) onSignal(thread *tracee, signal syscall.Signal) {
	if t.listener != nil {
		thread.acceptSignals()
		t.restartInterrupted(thread)
	}
	switch signal {
	case unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU:
		if thread.takesDefaultAction(signal) {
			t.suspending = t.suspending || thread.PID == t.root
			if signal == unix.SIGTSTP && t.isOrphanedByUs(thread.PID) {
				signal = unix.SIGSTOP
			}
		}
	case unix.SIGSTOP:
		// Whoever stops the root from outside will continue it, and not us.
		t.suspending = t.suspending || thread.PID == t.root && signalSender(thread.TID) == t.root
	case unix.SIGHUP:
		// The kernel hangs up on the root's jobs because the root led their session, which under a shell it would not.
		if thread.PID != t.root && t.isOrphanedByUs(thread.PID) && signalSender(thread.TID) == 0 {
			signal = 0
		}
	case unix.SIGCONT:
		t.suspending = t.suspending && thread.PID != t.root
	}
	t.resume(thread, signal)
}

func (t Thread) takesDefaultAction(signal syscall.Signal) bool {
	s := t.status()
	return (s.Set("SigCgt")|s.Set("SigIgn"))&(1<<(signal-1)) == 0
}

// isOrphanedByUs reports whether a process is in the root's group on a terminal
// of its own. No shell shares that session, so the kernel would drop the
// SIGTSTP of a Ctrl-Z that stops the same program when a shell runs it.
func (t *Tree) isOrphanedByUs(pid int) bool {
	group, _ := unix.Getpgid(pid)
	return t.command.Terminal && group == t.root
}

// onGroupStop keeps a thread stopped until SIGCONT, as it would be untraced.
func (t *Tree) onGroupStop(thread *tracee) {
	if t.detaching {
		t.resume(thread, 0)
		return
	}
	_ = ptrace(unix.PTRACE_LISTEN, thread.TID, 0, 0)
	// The parent hears of the stop only when every thread has stopped.
	for _, sibling := range t.threads() {
		if sibling.PID == thread.PID {
			t.park(sibling)
		}
	}
	if thread.PID == t.root && (!t.rootStopped.Swap(true) || t.suspending) {
		if t.command.OnStop != nil {
			go t.command.OnStop(t.suspending)
		}
		t.suspending = false
	}
}

// onPause resumes a new thread, an interrupted one, or one whose group stop has ended.
func (t *Tree) onPause(thread *tracee) {
	if thread.PID == t.root {
		t.rootStopped.Store(false)
	}
	if thread.setOut {
		thread.setOut = false
		thread.deferSignals()
	}
	t.resume(thread, 0)
}

// RootStopped reports whether the root process waits for SIGCONT. It is true before OnStop is called.
func (t *Tree) RootStopped() bool { return t.rootStopped.Load() }

// Suspend stops the supervisor as Ctrl-Z would, so that the shell takes back
// the terminal. When the supervisor is continued it calls resumed, and then
// continues the root. It is meant for Command.OnStop.
func (t *Tree) Suspend(resumed func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	// A stop would break off a descriptor's installation: see notify.Listener.Install.
	t.traffic.mu.Lock()
	for len(t.traffic.handing) > 0 {
		t.traffic.handed.Wait()
	}
	// SIGTSTP, unlike SIGSTOP, is dropped if no shell is there to continue us.
	caught := doorbell.SwapAction(unix.SIGTSTP, &doorbell.Action{})
	_ = unix.Tgkill(os.Getpid(), unix.Gettid(), unix.SIGTSTP)
	doorbell.SwapAction(unix.SIGTSTP, &caught)
	t.traffic.mu.Unlock()

	resumed()
	target := t.root
	if t.command.Terminal {
		target = -t.root
	}
	_ = unix.Kill(target, unix.SIGCONT)
}

// restartInterrupted hides a signal that struck while a call waited for the
// listener. The kernel would fail the call with EINTR, which a program does
// not expect of, say, opening a plain file.
func (t *Tree) restartInterrupted(thread *tracee) {
	if r, interrupted := interruptedSyscall(thread.TID); interrupted && r.isFast() && r != thread.sleptIn {
		_ = setResult(thread.TID, -int64(errRestartAlways))
	}
}
