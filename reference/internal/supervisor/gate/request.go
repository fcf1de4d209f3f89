package gate

import (
	"slices"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/supervisor/journal"
)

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
	// Hosts, Program and Files are what the allowlist must all cover, and what an
	// approval grants. With none, the call is always scored.
	Hosts   []string
	Program string
	Files   Touches
	// Contested is the file that a standing grant would have to cover, if one can allow the call.
	Contested paths.Touch
	// Ruled says that a rule of the user's covers the call, so the profile does not.
	Ruled bool
	// NoContent says that the call hands the tool no content that it lacked, so that it taints nothing.
	NoContent bool
	// Rider tells the reviewer what an approval covers besides the call.
	Rider string
	// Discount sets aside the findings that the supervisor knows to be mistaken.
	Discount Discount
	// Implied calls are scored too, and the strictest decision stands.
	Implied    []call.Call
	Provenance *call.SpawnProvenance
	// SocketClass is "control" or "privileged" for such a unix socket.
	SocketClass string
	Listener    *call.ListenerPolicyMatch
	// BindProtocol is set for the bind of an IP socket.
	BindProtocol call.Protocol
	// SSHTarget is the host and port of a connect by the system's ssh. An approval covers it even under containment.
	SSHTarget string
	// Clamp goes on the audit record if the call is allowed.
	Clamp      *journal.Clamp
	Escalation Escalation
	OnQueue    OnQueue
}

// Touches holds a rename's or a link's source and new name, or another call's one
// path. It is an array so that a routine open allocates nothing.
type Touches [2]paths.Touch

// All lists the touches that are set.
func (t *Touches) All() []paths.Touch {
	if unset := slices.Index(t[:], paths.Touch{}); unset >= 0 {
		return t[:unset]
	}
	return t[:]
}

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
	// Once keeps the prompt from taking "always allow".
	Once bool
	// Firm keeps --allow-queued and a directory's grant from allowing the call.
	Firm bool
	// Protects marks a Protection, which is named in the record even if the score would have held the call too.
	Protects bool
	// Folder, if set, has an approval cover the contested file for the session, as does the grant of a directory within it.
	Folder string
}

// Discount allows a call that would be allowed without the filters' results that Covers accepts. The zero value allows nothing.
type Discount struct {
	Why    string
	Covers func(filter.Result) bool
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
