package supervisor

import (
	"log/slog"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/journal"
)

// Decide answers one trapped call.
func (s *Session) Decide(ev *intercept.Event) intercept.Verdict {
	var f fileCall
	if f.read(ev) {
		return s.file(ev, &f)
	}
	switch op := ev.Op.(type) {
	case intercept.Exec:
		return s.spawn(ev, op)
	case intercept.Hazard:
		return s.hazard(ev, op.Kind)
	case intercept.InstallFilter:
		return s.installFilter(ev, op)
	case intercept.CrossProcess:
		return s.crossProcess(ev, op)
	case intercept.Chown:
		return s.chown(ev, op)
	case intercept.Mount:
		return s.mount(ev, op)
	case intercept.Namespace:
		return s.namespace(ev, op)
	case intercept.Connect, intercept.Listen, intercept.Send, intercept.Receive:
		return s.network.Decide(ev)
	case intercept.Bind:
		// A tool can kill the daemon. It must not then be able to answer in its place.
		if port := op.To.IP.Port(); int(port) == s.daemon.Port() {
			return s.Refuse(ev, call.Call{Type: call.NetListen, Address: op.To.IP.Addr().String(), Port: port},
				gate.Finding{Event: "self_protection_denied", Reason: "bind to the daemon's port denied — self-protection"})
		}
		return s.network.Decide(ev)
	default:
		return s.Refuse(ev, call.Call{}, gate.Finding{Subject: ev.Syscall, Reason: "no rule covers this call"})
	}
}

// Exited notes the end of a process.
func (s *Session) Exited(pid int) {
	if pid == s.journal.RootPID {
		s.rootGone()
	}
}

// Contained reports whether the session has touched a highly sensitive path,
// which switches the allowlist and the other shortcuts off until it ends.
func (s *Session) Contained() bool { return s.contained.Load() }

// Pass allows a call as noise.
func (s *Session) Pass(ev *intercept.Event, c call.Call, reason string) intercept.Verdict {
	return s.pass(ev, &c, journal.Noise(reason, journal.All))
}

func (s *Session) pass(ev *intercept.Event, c *call.Call, routine journal.Routine) intercept.Verdict {
	s.journal.Pass(ev, c, routine)
	return intercept.Allow()
}

// Note allows a call with no score, and leaves an audit record of it.
func (s *Session) Note(ev *intercept.Event, c call.Call, finding gate.Finding) intercept.Verdict {
	s.journal.Note(ev, c, finding.Subject, finding.Event, finding.Reason)
	return intercept.Allow()
}

// Refuse denies a call with no score and no review.
func (s *Session) Refuse(ev *intercept.Event, c call.Call, finding gate.Finding) intercept.Verdict {
	s.journal.Begin(ev, c, finding.Subject).Refuse(finding)
	// Runtimes probe for io_uring and the like as a matter of course, so only the
	// refusal of a call with a target is worth the user's attention.
	if c.Type != "" && s.reported.first(c.String()) {
		slog.Warn("denied", "call", journal.Excerpt(c.String(), noticeText), "reason", finding.Reason)
	}
	return intercept.Deny()
}
