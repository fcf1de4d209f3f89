package intercept

import (
	"context"
	"reflect"
	"slices"
	"time"
)

// signalPoll is how long a signal may wait for a held thread. The kernel tells
// nobody that one is pending.
const signalPoll = 50 * time.Millisecond

// A hold is a call whose verdict is being worked out on another goroutine.
//
// A stopped thread takes no signals, so Ctrl-C would have to wait for the
// reviewer. Instead the hold is parked: the thread is set back to just before
// the call and let go. It takes its signal, makes the call again if it
// survives, and rejoins the hold.
type hold struct {
	withdraw context.CancelFunc

	// Tree.mu guards these.
	call    *trapped
	parked  bool
	verdict *Verdict // arrived while parked
}

func (t *Tree) hold(c *trapped, decide func(context.Context) Verdict) {
	ctx, withdraw := context.WithCancel(context.Background())
	h := &hold{withdraw: withdraw, call: c}
	t.mu.Lock()
	if t.tracees[c.TID] == c.tracee {
		c.tracee.holds = append(c.tracee.holds, h)
	} else {
		withdraw()
	}
	t.mu.Unlock()

	go func() {
		defer withdraw()
		watcher := time.AfterFunc(signalPoll, func() { t.watchSignals(ctx, c.tracee) })
		defer watcher.Stop()
		verdict := decide(ctx)
		if current := t.endHold(h, verdict); current != nil {
			t.bell.Post(func() {
				if t.find(c.TID) == c.tracee {
					t.conclude(current, verdict)
				}
			})
		}
	}()
}

// endHold returns the call that waits for the verdict. There is none if the
// thread has died, or is away and will find the verdict when it is back.
func (t *Tree) endHold(h *hold, verdict Verdict) *trapped {
	t.mu.Lock()
	defer t.mu.Unlock()
	if h.parked {
		h.verdict = &verdict
		return nil
	}
	if h.call.tracee.drop(h) {
		return h.call
	}
	return nil
}

// drop needs Tree.mu.
func (thread *tracee) drop(h *hold) (found bool) {
	i := slices.Index(thread.holds, h)
	if i >= 0 {
		thread.holds = slices.Delete(thread.holds, i, i+1)
	}
	return i >= 0
}

// conclude enforces a late verdict, if the call still means what was judged.
func (t *Tree) conclude(judged *trapped, verdict Verdict) {
	if !verdict.Allows() || judged.loaded {
		t.enforce(judged, verdict)
		return
	}
	judged.tracee.cleared.Store(&clearance{judged, verdict})
	if judged.notification != nil {
		t.divertNow(judged)
	} else {
		t.admit(judged.tracee, judged.request)
	}
}

// repeats reports whether c is the same call as an earlier one, and means the same.
func (c *trapped) repeats(earlier *trapped) bool {
	return c.settled == nil && c.request == earlier.request && c.found.Identity.SameFile(earlier.found.Identity) && reflect.DeepEqual(c.Op, earlier.Op)
}

// rejoinHold reports whether c repeats a parked call, and if so takes it over.
func (t *Tree) rejoinHold(c *trapped) bool {
	t.mu.Lock()
	i := slices.IndexFunc(c.tracee.holds, func(h *hold) bool { return h.parked && c.repeats(h.call) })
	if i < 0 {
		t.mu.Unlock()
		return false
	}
	h := c.tracee.holds[i]
	h.call, h.parked = c, false
	verdict := h.verdict
	if verdict != nil {
		c.tracee.drop(h)
	}
	t.mu.Unlock()
	if verdict != nil {
		t.enforce(c, *verdict)
	} else if c.notification == nil {
		t.endRun(c.tracee)
		c.tracee.acceptSignals()
	}
	return true
}

func (t *Tree) watchSignals(ctx context.Context, thread *tracee) {
	ticks := time.NewTicker(signalPoll)
	defer ticks.Stop()
	for {
		s := thread.status()
		if (s.Set("SigPnd")|s.Set("ShdPnd"))&^s.Set("SigBlk") != 0 {
			t.bell.Post(func() { t.park(thread) })
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
	}
}

// stoppedIn returns the hold in which a thread is stopped, if any. It needs Tree.mu.
func (thread *tracee) stoppedIn() *hold {
	if i := slices.IndexFunc(thread.holds, func(h *hold) bool { return !h.parked }); i >= 0 {
		return thread.holds[i]
	}
	return nil
}

// park runs on the tracer's thread.
func (t *Tree) park(thread *tracee) {
	t.mu.Lock()
	h := thread.stoppedIn()
	if h == nil || h.call.loaded { // an exec that has happened cannot be set back
		t.mu.Unlock()
		return
	}
	h.parked = true
	c := h.call
	t.mu.Unlock()
	t.setBack(c)
}

// denyHolds runs on the tracer's thread.
func (t *Tree) denyHolds(thread *tracee) {
	t.mu.Lock()
	h := thread.stoppedIn()
	thread.drop(h)
	t.mu.Unlock()
	if h != nil {
		h.withdraw()
		t.enforce(h.call, Deny())
	}
}
