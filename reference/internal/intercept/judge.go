package intercept

// A clearance is the verdict on a call that was allowed but has not run. It
// spares the Handler a second question when the thread makes that call again.
type clearance struct {
	call    *trapped
	verdict Verdict
}

// judge takes a call to its verdict, on the thread that received it.
func (t *Tree) judge(c *trapped) {
	if !t.rejoinHold(c) {
		t.enforce(c, t.ask(c))
	}
}

func (t *Tree) ask(c *trapped) Verdict {
	switch {
	case c.settled != nil:
		return *c.settled
	case c.Op == nil:
		return Allow()
	}
	if cleared := c.tracee.cleared.Swap(nil); cleared != nil && c.repeats(cleared.call) {
		return cleared.verdict
	}
	return t.handler.Decide(new(c.Event)) // a copy, since the Handler may keep it
}

// enforce carries out a verdict. Unless the call is a notification, it must
// run on the tracer's thread.
func (t *Tree) enforce(c *trapped, verdict Verdict) {
	if verdict.Allows() && c.doubt != 0 {
		verdict = Fail(c.doubt)
	}
	if !verdict.Allows() && c.notification == nil {
		t.endRun(c.tracee)
		c.tracee.acceptSignals()
	}
	// A tree that is being let go cannot wait, so there Later refuses.
	if verdict.action == later && (!t.attached || !t.detaching) {
		t.hold(c, verdict.decide)
		return
	}
	if verdict.action == kill || c.loaded && !verdict.Allows() {
		c.kill()
	}
	switch {
	case c.notification != nil && verdict.Allows():
		t.serve(c, verdict)
	case c.notification != nil:
		t.reply(c, verdict)
	case verdict.Allows():
		if _, isExec := c.Op.(Exec); isExec && !c.loaded {
			c.tracee.allowedExec = c
		}
		t.letRun(c, verdict)
	default:
		t.release(c.tracee, verdict)
	}
}
