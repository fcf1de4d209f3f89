package intercept

import (
	"encoding/binary"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

// Everything in this file runs on the tracer's thread.

// A run is a call that its own thread makes, from the moment that it is judged
// until the kernel has finished with it.
type run struct {
	call  *trapped
	claim claim
	// slot is where the copy of its arguments lies.
	slot Span

	underway    bool // it was allowed, and its thread let go
	interrupted bool // by us, to let another call pass
	// A diverted call has yet to pass the listener, which sets entered before it
	// lets the call in, and clears awaitsListener after.
	awaitsListener, entered atomic.Bool
}

// keepsClaim is false once the call has slept and yielded to another.
func (r *run) keepsClaim() bool { return r.claim.uses == r.call.claim.uses }

// letRun has the thread make an allowed call, on the supervisor's copy of its arguments.
func (t *Tree) letRun(c *trapped, verdict Verdict) {
	thread, current := c.tracee, c.tracee.run.Load()
	if verdict.sender != nil {
		c.afterwards = c.rewriteSenders(verdict.sender)
	}
	if current == nil || c.claim.empty() && c.copied.empty() && c.afterwards == nil && !thread.beforeFilter {
		t.endRun(thread)
		t.resume(thread, 0)
		return
	}
	if c.canWait() {
		thread.acceptSignals()
	}
	current.underway = true
	current.awaitsListener.Store(thread.beforeFilter)
	thread.afterwards = func(result int64) { t.finishRun(current, verdict, result) }
	if !c.copied.empty() {
		if err := t.placeCopy(current); err != nil {
			thread.afterwards = nil
			t.endRun(thread)
			t.release(thread, Fail(unix.ENOMEM))
			return
		}
		if err := t.redirect(current, verdict); err != nil {
			thread.giveUp(err)
			return
		}
	}
	t.resume(thread, 0)
}

// redirect points the call's registers at the copy, until the call has ended.
func (t *Tree) redirect(current *run, verdict Verdict) error {
	c, finish := current.call, current.call.tracee.afterwards
	var saved unix.PtraceRegs
	if err := unix.PtraceGetRegs(c.TID, &saved); err != nil {
		return err
	}
	ended := func(result int64) {
		_ = unix.PtraceSetRegs(c.TID, new(withResult(saved, result)))
		finish(result)
	}
	if c.Number == unix.SYS_SENDMMSG {
		return t.sendInTurn(current, saved, 0, ended)
	}
	c.tracee.afterwards = ended
	args := c.copied.arguments(c.args, current.slot.Addr)
	if verdict.empty {
		return c.openEmpty(saved, args)
	}
	return unix.PtraceSetRegs(c.TID, new(withArguments(saved, args)))
}

// sendInTurn makes a sendmmsg as one sendmsg after another, from the given
// message on. sendmmsg itself writes to its vector, which the copy forbids.
func (t *Tree) sendInTurn(current *run, saved unix.PtraceRegs, sent int, ended func(result int64)) error {
	c, thread := current.call, current.call.tracee
	offset := uint64(sent * sizeofMmsghdr)
	vector := c.copied.arguments(c.args, current.slot.Addr)[1]
	thread.afterwards = func(result int64) {
		if result >= 0 && c.Write(c.args[1]+offset+unix.SizeofMsghdr, binary.NativeEndian.AppendUint32(nil, uint32(result))) != nil {
			result = -int64(unix.EFAULT)
		}
		switch {
		case result < 0 && sent == 0:
			ended(result)
		case result < 0:
			ended(int64(sent))
		case sent+1 == c.messageCount(), !current.keepsClaim(), t.detaching, !c.sentWhole(sent, result):
			ended(int64(sent + 1))
		default:
			_ = unix.PtraceSetRegs(c.TID, &saved)
			_ = repeatSyscall(c.TID)
			thread.between = func(reentered bool) {
				if !reentered {
					ended(int64(sent + 1))
				} else if err := t.sendInTurn(current, saved, sent+1, ended); err != nil {
					thread.giveUp(err)
				}
			}
		}
	}
	return replaceSyscall(c.TID, saved, unix.SYS_SENDMSG, [6]uint64{c.args[0], vector + offset, c.args[3]})
}

func (t *Tree) finishRun(current *run, verdict Verdict, result int64) {
	c, thread := current.call, current.call.tracee
	t.endRun(thread)
	if c.claim.remounts {
		t.remounts.Add(1)
	}
	if c.mayRelink() {
		t.relinks.Add(1)
	}
	if c.afterwards != nil {
		c.afterwards(result)
	}
	errno := syscall.Errno(-result)
	thread.sleptIn = request{}
	if errno == unix.EINTR && current.interrupted { // as a socket with a timeout answers
		errno = errRestartIfUnhandled
		_ = setResult(c.TID, -int64(errno))
	}
	if errno != errRestartUnlessHandled && errno != errRestartIfUnhandled {
		return
	}
	thread.cleared.Store(&clearance{c, verdict})
	if current.entered.Load() {
		thread.sleptIn = c.request
	}
}

func (c *trapped) mayRelink() bool {
	switch c.Op.(type) {
	case Rename, Link:
		return true
	}
	return c.claim.remounts
}

// errand has a thread that is stopped at the entry of a call make another in its
// place. When then runs, the registers are again those of the first call.
func (t *Tree) errand(thread *tracee, number int, args [6]uint64, then func(result int64) error) {
	var saved unix.PtraceRegs
	err := unix.PtraceGetRegs(thread.TID, &saved)
	if err == nil {
		err = replaceSyscall(thread.TID, saved, number, args)
	}
	if err != nil {
		thread.giveUp(err)
		return
	}
	thread.afterwards = func(result int64) {
		err := unix.PtraceSetRegs(thread.TID, &saved)
		if err == nil {
			err = then(result)
		}
		if err != nil {
			thread.giveUp(err)
		}
	}
	t.resume(thread, 0)
}

// prepare sends the thread on an errand if the call needs one first, and reports
// whether it did. The thread then makes its call again.
func (t *Tree) prepare(c *trapped) bool {
	// A filter of the caller's own may forbid the errand later.
	_, filters := c.Op.(InstallFilter)
	switch thread := c.tracee; {
	case c.needsTwin:
		t.endRun(thread)
		t.makeTwin(thread)
	case c.settled == nil && (filters || !c.copied.empty()) && !thread.process.hasVault:
		t.endRun(thread)
		t.mapVault(thread)
	default:
		return false
	}
	return true
}

// again ends an errand by having the thread make its own call once more.
func (thread *tracee) again() error {
	thread.diverted = thread.beforeFilter
	return repeatSyscall(thread.TID)
}
