package intercept

import (
	"errors"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/lookup"
	"grith-conformance/reference/internal/intercept/notify"
)

// A notice is a call that the listener has received.
type notice struct {
	id notify.ID
	// memo is that of the receiving thread, and of no use once that has gone on to another call.
	memo *lookup.Memo
	// received is from before the call's path was looked up.
	received moment
}

// newReceiver returns what one of the listener's threads does with each call.
func (t *Tree) newReceiver() func(notify.Call) {
	var memo lookup.Memo
	return func(call notify.Call) {
		caller := t.find(int(call.TID))
		if caller == nil {
			// Every traced thread is known before it runs, so this one escaped.
			if t.listener.IsPending(call.ID) {
				_ = unix.Kill(int(call.TID), unix.SIGKILL)
			}
			return
		}
		if current := caller.run.Load(); current != nil { // a diverted call, which the tracer has allowed
			current.entered.Store(true)
			t.listener.Continue(call.ID)
			current.awaitsListener.Store(false)
			return
		}
		t.judgeNotified(caller, request{number: int(call.Number), args: call.Args}, &notice{call.ID, memo.Current(t.relinks.Load()), t.traffic.now()})
		memo.Release()
	}
}

// reply answers a call that the listener has received.
func (t *Tree) reply(c *trapped, verdict Verdict) {
	if verdict.Allows() {
		t.listener.Continue(c.notification.id)
	} else {
		t.listener.Return(c.notification.id, verdict.returned())
	}
}

// install ends such a call by giving its caller a duplicate of fd.
func (t *Tree) install(c *trapped, fd, flags int) {
	switch err := t.listener.Install(c.notification.id, fd, flags); {
	case err == nil:
	case errors.Is(err, unix.EINPROGRESS): // it has returned 0, which is no descriptor of this file
		c.kill()
	default: // such as EMFILE
		t.reply(c, Fail(lookup.ErrnoOf(err)))
	}
}
