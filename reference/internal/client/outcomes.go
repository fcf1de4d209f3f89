package client

import (
	"sync"

	"grith-conformance/reference/internal/call"
	"grith-conformance/spec/tables"
)

// maxUnreported is how many outcomes wait for the next evaluation. The oldest gives way.
const maxUnreported = 256

type outcome struct {
	scored *call.Context
	fate   call.Fate
}

type unreported struct {
	mu       sync.Mutex // guards outcomes
	outcomes []outcome
}

// Report has the next evaluation tell the daemon what became of a call, if a filter counts such calls.
func (c *Client) Report(scored *call.Context, fate call.Fate) {
	if !tables.ReportedOutcomes.InForce() || scored.Call.Type != call.FileRead && !scored.Call.IsOutbound() {
		return
	}
	u := &c.unreported
	u.mu.Lock()
	defer u.mu.Unlock()
	u.outcomes = append(u.outcomes[max(len(u.outcomes)+1-maxUnreported, 0):], outcome{scored, fate})
}

func (u *unreported) take() (observations []call.Observation) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, o := range u.outcomes {
		observation := o.scored.Observed(o.fate)
		// A caller's command line can be long, and no count depends on it.
		observation.Arguments = call.Caller{SocketClass: o.scored.Arguments.Caller().SocketClass}.Arguments(&o.scored.Call)
		observations = append(observations, observation)
	}
	u.outcomes = nil
	return observations
}
