package intercept

import (
	"slices"

	"golang.org/x/sys/unix"
)

// divert moves a call from the listener to the tracer: the thread is set back to
// just before the call, and stops for the tracer as it makes it again.
func (t *Tree) divert(c *trapped) {
	t.bell.Post(func() {
		if t.find(c.TID) == c.tracee {
			t.divertNow(c)
		}
	})
}

// divertNow runs on the tracer's thread.
func (t *Tree) divertNow(c *trapped) {
	c.tracee.diverted, c.tracee.setOut = true, true
	t.setBack(c)
}

// setBack returns a thread from a trapped call to just before it. It runs on the tracer's thread.
func (t *Tree) setBack(c *trapped) {
	// The interrupt sends the thread through the kernel's signal code even if no
	// signal waits for it. Only that code knows to turn errRestartAlways into a restart.
	_ = unix.PtraceInterrupt(c.TID)
	if c.notification != nil {
		t.reply(c, Fail(errRestartAlways))
		return
	}
	t.skip(c.tracee, func() error { return repeatSyscall(c.TID) })
}

// urgentSignals are those of faults, and those by which a person ends or stops a program.
const urgentSignals = 1<<(unix.SIGSEGV-1) | 1<<(unix.SIGBUS-1) | 1<<(unix.SIGILL-1) | 1<<(unix.SIGTRAP-1) | 1<<(unix.SIGSYS-1) |
	1<<(unix.SIGINT-1) | 1<<(unix.SIGQUIT-1) | 1<<(unix.SIGTERM-1) | 1<<(unix.SIGHUP-1) | 1<<(unix.SIGTSTP-1)

// deferSignals keeps the others from a diverted thread until its call has ended.
// Each would send the call back to its start, so a fast timer could starve it.
func (thread *tracee) deferSignals() {
	var own uint64
	if thread.ownMask == nil && signalMask(unix.PTRACE_GETSIGMASK, thread.TID, &own) == nil {
		thread.ownMask = &own
		_ = signalMask(unix.PTRACE_SETSIGMASK, thread.TID, new(own|^uint64(urgentSignals)))
	}
}

func (thread *tracee) acceptSignals() {
	if thread.ownMask != nil {
		_ = signalMask(unix.PTRACE_SETSIGMASK, thread.TID, thread.ownMask)
		thread.ownMask = nil
	}
}

// canWait reports whether the call opens a FIFO, or a device that may wait for a peer.
func (c *trapped) canWait() bool {
	const memoryDevices, terminalAliases, pseudoTerminals = 1, 5, 136
	if open, isOpen := c.Op.(Open); !isOpen || open.Flags&unix.O_NONBLOCK != 0 {
		return false
	}
	file := c.found.Identity
	return file.Kind == unix.S_IFIFO ||
		file.Kind == unix.S_IFCHR && !slices.Contains([]uint32{memoryDevices, terminalAliases, pseudoTerminals}, file.Driver)
}
