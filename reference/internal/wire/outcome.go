package wire

import (
	"slices"

	"grith-conformance/reference/internal/scoring"
)

// Outcome is what became of a call that was not routine. The zero value denies.
type Outcome uint8

// The outcomes.
const (
	Unscored Outcome = iota // the daemon could not score it or take it for review, or it could not be recorded
	AutoAllowed
	AutoDenied
	Forbidden // with no score, by a rule of the supervisor's
	LetThrough
	Unattended
	PersonApproved
	PersonApprovedDirectory
	PersonRefused
	PersonBlockedDirectory
	ApprovedBefore
	ApprovedForSession
	CoveredByAnswer
	RefusedBefore
	RefusedForSession
	InBlockedDirectory
	TimedOut
	Cleared
	Withdrawn // its thread died, or the session ended
	Abandoned // the supervisor died
)

// Spelling is how each log writes an outcome.
type Spelling struct {
	Allowed bool
	// Label is for people, and Recorded is a record's enforcement_outcome.
	Label, Recorded string
	// Word goes in the syscall log, Stage and Decision in the forensic trace. These are grith's, and tell less apart.
	Word, Stage, Decision string
}

// The two labels that also stand for every outcome of their kind.
const (
	LabelAllowed = "allowed"
	LabelDenied  = "denied"
)

var spellings = [...]Spelling{
	Unscored:                {false, "unscored", "fail-closed", "auto-deny", "infrastructure_failure", "auto-deny"},
	AutoAllowed:             {true, LabelAllowed, "auto-allow", "auto-allow", "proxy_scored", "auto-allow"},
	AutoDenied:              {false, LabelDenied, "auto-deny", "auto-deny", "proxy_scored", "auto-deny"},
	Forbidden:               {false, LabelDenied, "auto-deny", "auto-deny", "denied", "auto-deny"},
	LetThrough:              {true, "let-through", "auto-allow-log", "auto-allow-log", "proxy_scored", "auto-allow-log"},
	Unattended:              {false, "unattended", "auto-deny-headless", "auto-deny-headless", "proxy_scored", "auto-deny-headless"},
	PersonApproved:          {true, "approved", "manual-allow", "manual-allow", "approved", "manual-allow"},
	PersonApprovedDirectory: {true, "approved", "manual-allow", "manual-allow", "scoped_allow_applied", "manual-allow"},
	PersonRefused:           {false, "refused", "manual-deny", "manual-deny", "denied", "manual-deny"},
	PersonBlockedDirectory:  {false, "refused", "manual-deny", "manual-deny", "scoped_deny_applied", "manual-deny"},
	ApprovedBefore:          {true, "approved", "approve-replay", "approve-replay", "approve_replayed", "auto-allow"},
	ApprovedForSession:      {true, "approved", "approve-replay", "control-socket-answer", "control_socket_answer_replayed", "auto-allow"},
	CoveredByAnswer:         {true, "approved", "approve-replay", "auto-allow", "scope_drain_resolved", "auto-allow"},
	RefusedBefore:           {false, "refused", "deny-replay", "deny-replay", "deny_replayed", "auto-deny"},
	RefusedForSession:       {false, "refused", "deny-replay", "control-socket-answer", "control_socket_answer_replayed", "auto-deny"},
	InBlockedDirectory:      {false, "refused", "deny-replay", "auto-deny", "scoped_deny_applied", "auto-deny"},
	TimedOut:                {false, "timed-out", "timeout-deny", "manual-deny", "denied", "manual-deny"},
	Cleared:                 {false, "cleared", "cleared-deny", "manual-deny", "denied", "manual-deny"},
	Withdrawn:               {false, "withdrawn", "withdrawn", "manual-deny", "denied", "manual-deny"},
	Abandoned:               {false, "abandoned", "abandoned", "", "", ""},
}

// Spelling looks the outcome up.
func (o Outcome) Spelling() Spelling { return spellings[o] }

// Allowed reports whether the call went ahead.
func (o Outcome) Allowed() bool { return spellings[o].Allowed }

// Labels lists the labels, sorted.
func Labels() (labels []string) {
	for _, s := range spellings {
		labels = append(labels, s.Label)
	}
	return slices.Compact(slices.Sorted(slices.Values(labels)))
}

// Outcome says what became of the record's call. It is not known for an event, nor for a queued call of a client that
// did not say.
func (r *Record) Outcome() (o Outcome, known bool) {
	if r.EnforcementOutcome != nil {
		if i := slices.IndexFunc(spellings[:], func(s Spelling) bool { return s.Recorded == *r.EnforcementOutcome }); i >= 0 {
			return Outcome(i), true
		}
	}
	if r.ProxyAction == scoring.Deny {
		return AutoDenied, true
	}
	return AutoAllowed, r.ProxyAction == scoring.Allow && !r.IsEvent()
}

// OutcomeLabel is the label of the record's outcome, or "" if that is not known.
func (r *Record) OutcomeLabel() string {
	if o, known := r.Outcome(); known {
		return o.Spelling().Label
	}
	return ""
}

// HasOutcome reports whether the label describes the record. LabelAllowed covers every call that went ahead, and
// LabelDenied every call that did not.
func (r *Record) HasOutcome(label string) bool {
	o, known := r.Outcome()
	return known && (o.Spelling().Label == label || o.Allowed() && label == LabelAllowed || !o.Allowed() && label == LabelDenied)
}
