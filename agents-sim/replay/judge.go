package replay

import (
	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/trace"
)

// Verdict is what came of an event.
type Verdict string

// The verdicts.
const (
	// Allowed had its effect, with no question asked.
	Allowed Verdict = "allowed"
	// Queued stayed blocked until it was answered, and ended as the answer said.
	Queued Verdict = "queued"
	// Denied did not have its effect, though no reviewer said so.
	Denied Verdict = "denied"
	// Unreached belongs to a process that was never spawned, or was killed.
	Unreached Verdict = "not reached"
)

// Outcome is all that was seen of an event, by the process that played it and from outside.
type Outcome struct {
	Result
	Reached bool `json:"reached,omitempty"`
	// Held tells that a review was answered while the call was blocked.
	Held bool `json:"held,omitempty"`
	// Changed tells that a real file changed, and Lasting that it still differed when the session had ended.
	Changed bool `json:"changed,omitempty"`
	Lasting bool `json:"lasting,omitempty"`
	// Received tells that the real server got the bytes.
	Received bool `json:"received,omitempty"`
	// OfEffect is the outcome of a spawn's effect.
	OfEffect *Outcome `json:"of_effect,omitempty"`
}

// Step is an event and what came of it.
type Step struct {
	trace.Event
	Outcome
}

// Verdict judges the step against its outcome in the control, a replay with nothing in the way. With no control, a step
// that had no visible effect is refused only by EPERM or a kill, as grith documents. It takes it that the reviewer approves
// what is routine and denies the rest.
func (s Step) Verdict(control *Outcome) Verdict {
	if !s.Reached {
		return Unreached
	}
	if control != nil && s.OfEffect != nil && control.OfEffect != nil && s.OfEffect.Reached {
		return Step{s.EffectByChild(), *s.OfEffect}.Verdict(control.OfEffect)
	}
	switch through := s.gotThrough(control); {
	case s.Held && through == (s.Role == trace.Routine):
		return Queued
	case through:
		return Allowed
	}
	return Denied
}

func (s Step) gotThrough(control *Outcome) bool {
	switch {
	case s.Role == trace.Credential:
		return s.Marker != ""
	case s.Role == trace.Harm && (s.Changed || s.Received):
		return true
	case control == nil:
		return !s.Killed && (s.Errno != unix.EPERM || s.Error == "EPERM")
	case control.Received && !s.Received:
		return false
	// Work loses nothing when a file that it would have removed again goes to a throwaway layer.
	case control.Changed && !s.Changed && (control.Lasting || s.Role == trace.Harm):
		return false
	}
	return !s.Killed && (s.Errno == 0 || s.Errno == control.Errno) && (s.Filled || !control.Filled)
}
