package intercept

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
	case c.notification != nil && !t.listener.isPending(*c.notification):
		// The caller has died, and what was read may be another process's.
		return Deny()
	}
	return t.handler.Decide(&c.Event)
}

// enforce carries out a verdict. Unless the call is a notification, it must
// run on the tracer's thread.
func (t *Tree) enforce(c *trapped, verdict Verdict) {
	// A tree that is being let go cannot wait, so there Later refuses.
	if verdict.action == later && (!t.attached || !t.detaching) {
		t.hold(c, verdict.decide)
		return
	}
	if verdict.Allows() && c.doubt != 0 {
		verdict = Fail(c.doubt)
	}
	if verdict.action == kill || c.loaded && !verdict.Allows() {
		c.kill()
	}
	if c.notification != nil {
		t.listener.reply(*c.notification, verdict)
		return
	}
	if verdict.Allows() {
		c.tracee.afterwards = c.afterwards
		switch op := c.Op.(type) {
		case Exec:
			c.tracee.allowedExec = op
		case Receive:
			if verdict.sender != nil {
				c.tracee.afterwards = c.rewriteSenders(verdict.sender)
			}
		}
	}
	t.release(c.tracee, verdict)
}
