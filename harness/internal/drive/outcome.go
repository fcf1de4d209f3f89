package drive

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"grith-conformance/spec/release"
)

// Outcome is what became of an evaluated call, as a supervisor tells its daemon.
type Outcome string

// The outcomes that the harness itself gives. Unreported is none of grith's: the daemon is told nothing.
const (
	Executed   Outcome = "executed"
	Denied     Outcome = "denied"
	Unreported Outcome = "unreported"
)

// ReportOutcome tells the daemon what became of the call in an evaluation's request, in the releases whose filters wait
// to be told. It is safe for concurrent use.
func (d *Driver) ReportOutcome(ctx context.Context, request []byte, outcome Outcome) error {
	const path, patience = "/api/proxy/observe", 10 * time.Second
	if outcome == Unreported || !(release.Span{Since: "0.3.2"}).Holds(d.Target.Release) {
		return nil
	}
	var evaluated struct{ Context map[string]json.RawMessage }
	if err := json.Unmarshal(request, &evaluated); err != nil {
		return err
	}
	call := evaluated.Context
	body, err := json.Marshal([]map[string]any{{
		"call_id": call["id"], "scope": call["session_scope"], "session_id": call["session_id"], "call_type": call["call_type"],
		"arguments": call["arguments"], "profile_name": call["profile_name"], "outcome": outcome, "age_ms": 0,
	}})
	if err != nil {
		return err
	}
	response, err := d.PostPatiently(ctx, patience, path, body, Present(DaemonToken, d.Token(DaemonToken)))
	if err == nil && response.Status != http.StatusOK {
		return response.Unexpected(http.MethodPost, path)
	}
	return err
}
