package call

import (
	"time"

	"github.com/google/uuid"
)

// Fate is what became of a scored call.
type Fate string

// The fates, as a supervisor reports them.
const (
	Executed      Fate = "executed"
	ObservedOnly  Fate = "observed_only" // queued, and let through by --allow-queued
	Denied        Fate = "denied"
	KernelRefused Fate = "kernel_refused" // queued, and let through because it must fail
)

// Ran reports whether the call took effect.
func (f Fate) Ran() bool { return f == Executed || f == ObservedOnly }

// Observation tells the filters that count only what happened of a call's fate.
type Observation struct {
	CallID      uuid.UUID `json:"call_id"`
	Scope       uuid.UUID `json:"scope"`
	SessionID   uuid.UUID `json:"session_id"`
	Call        Call      `json:"call_type"`
	Fate        Fate      `json:"outcome"`
	AgeMS       uint32    `json:"age_ms"`
	ProfileName string    `json:"profile_name,omitempty"`
	Arguments   Arguments `json:"arguments"`
}

// Observed describes the fate of the call, as of now.
func (c *Context) Observed(fate Fate) Observation {
	return Observation{
		CallID: c.ID, Scope: c.SessionScope, SessionID: c.SessionID, Call: c.Call, Fate: fate,
		AgeMS: uint32(time.Since(c.Timestamp).Milliseconds()), ProfileName: c.ProfileName, Arguments: c.Arguments,
	}
}

// Context returns as much of the call's context as an observation holds.
func (o *Observation) Context() *Context {
	return &Context{ID: o.CallID, SessionScope: o.Scope, SessionID: o.SessionID, Call: o.Call, ProfileName: o.ProfileName, Arguments: o.Arguments}
}

// Age is how long ago the call was made.
func (o *Observation) Age() time.Duration { return time.Duration(o.AgeMS) * time.Millisecond }
