package intercept

import (
	"os"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// The kernel's private errors for a call that a signal interrupted.
const (
	errRestartUnlessHandled syscall.Errno = 512 // ERESTARTSYS: EINTR if the handler lacks SA_RESTART
	errRestartAlways        syscall.Errno = 513 // ERESTARTNOINTR
)

// onSignal passes on a signal that a thread is about to take.
func (t *Tree) onSignal(thread *tracee, signal syscall.Signal) {
	if t.listener != nil {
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
	return (s.signals("SigCgt")|s.signals("SigIgn"))&(1<<(signal-1)) == 0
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
	// SIGTSTP, unlike SIGSTOP, is dropped if no shell is there to continue us.
	caught := swapSignalAction(unix.SIGTSTP, &signalAction{})
	_ = unix.Tgkill(os.Getpid(), unix.Gettid(), unix.SIGTSTP)
	swapSignalAction(unix.SIGTSTP, &caught)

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
	r, interrupted := interruptedSyscall(thread.TID)
	if entry, listed := r.entry(); !interrupted || !listed || !entry.Fast {
		return
	}
	t.mu.Lock()
	reachedListener := thread.received == r
	t.mu.Unlock()
	// The same call may have been made twice, so having reached the listener
	// proves nothing unless the call itself can wait.
	if !reachedListener || !canWait(t.decode(thread, r, nil).Op) {
		forceRestart(thread.TID)
	}
}

// canWait reports whether op opens a FIFO, or a device that may wait for a peer.
func canWait(op Op) bool {
	const memoryDevices, terminalAliases, pseudoTerminals = 1, 5, 136
	open, isOpen := op.(Open)
	var file unix.Stat_t
	if !isOpen || open.Flags&(unix.O_NONBLOCK|unix.O_PATH) != 0 || unix.Stat(open.Path.Name, &file) != nil {
		return false
	}
	switch file.Mode & unix.S_IFMT {
	case unix.S_IFIFO:
		return open.Flags&unix.O_ACCMODE != unix.O_RDWR
	case unix.S_IFCHR:
		return !slices.Contains([]uint32{memoryDevices, terminalAliases, pseudoTerminals}, unix.Major(file.Rdev))
	}
	return false
}
