// Package gate is what a session offers to the packages that understand one
// family of calls: they say what a call is, and the session decides and records it.
package gate

import (
	"context"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
)

// Gate is safe for concurrent use. Each method counts and traces one call. The
// event only names the caller, whose thread need not be stopped.
type Gate interface {
	// Judge tries the allowlist, then has the call scored and, if need be,
	// reviewed. It returns then's verdict, wrapped in intercept.Later when the
	// call is held.
	Judge(request Request, then func(allowed bool) intercept.Verdict) intercept.Verdict
	// Await is Judge for a caller with a goroutine of its own: it blocks through
	// a review, which ctx withdraws.
	Await(ctx context.Context, request Request) (allowed bool)
	// Pass allows a call as noise. c may be the zero Call.
	Pass(ev *intercept.Event, c call.Call, reason string) intercept.Verdict
	// Refuse denies a call with no score and no review.
	Refuse(ev *intercept.Event, c call.Call, finding Finding) intercept.Verdict
	// Note allows a call with no score, and leaves an audit record of it.
	Note(ev *intercept.Event, c call.Call, finding Finding) intercept.Verdict
	// Contained reports whether sticky containment has switched the shortcuts off.
	Contained() bool
}

// Plain is the usual `then` of Judge: the call runs, or fails with EPERM.
func Plain(allowed bool) intercept.Verdict {
	if allowed {
		return intercept.Allow()
	}
	return intercept.Deny()
}

// Request is a call to be scored.
type Request struct {
	Event *intercept.Event
	Call  call.Call
	// Hosts are the names that the allowlist must all cover, and that an approval
	// grants. With none, the call is always scored.
	Hosts []string
	// SocketClass is "control" or "privileged" for such a unix socket.
	SocketClass string
	Listener    *call.ListenerPolicyMatch
	// Clamp goes on the audit record if the call is allowed.
	Clamp      *Clamp
	Escalation Escalation
	OnQueue    OnQueue
}

// Clamp describes a wildcard bind moved to loopback. Addresses are "address:port".
type Clamp struct{ Original, Rewritten, Entry string }

// Escalation sends a call past the allowlist and raises its ALLOW to a QUEUE.
// The zero value escalates nothing.
type Escalation struct {
	Reason string
	// Stage names the escalation in the forensic trace.
	Stage string
	// Approval, if set, names what an approval covers for the rest of the
	// session, until containment: an exact command line, or a family of them.
	Approval string
	// Lasting makes the reviewer's answer, either way, stand for identical calls
	// for the whole session, even under containment.
	Lasting bool
	// Firm keeps --allow-queued and a directory's grant from allowing the call.
	Firm bool
}

// OnQueue says what becomes of a call that scores between the thresholds.
type OnQueue int

const (
	// Review holds it for a person, if there is one.
	Review OnQueue = iota
	// RefuseQueued denies it at once.
	RefuseQueued
	// ForwardQueued allows it at once.
	ForwardQueued
)

// Finding is why a call was settled without a score.
type Finding struct {
	// Reason goes in the logs.
	Reason string
	// Event names the finding in the audit record, such as "io_uring_denied".
	Event string
	// Subject stands in for a call that has no typed form, such as "IoUringSetup".
	Subject string
}
