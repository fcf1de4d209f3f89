package wire

import (
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/filter"
)

// EvaluateRequest is the body of POST /api/proxy/evaluate.
type EvaluateRequest struct {
	Context *call.Context `json:"context"`
	// Observations say what became of earlier calls. They are applied first.
	Observations []call.Observation `json:"observations,omitempty"`
	// Brief is ours: it asks that filters with nothing to say be only named. Encoding and
	// decoding their results would take longer than running them.
	Brief bool `json:"brief,omitempty"`
	// OwnPolicy is ours: it asks for the policy that the session has installed, and for 409 if the daemon has none.
	OwnPolicy bool `json:"own_policy,omitempty"`
}

// SupervisorCaller starts the plugin id of every call of a supervised session. The tool's name follows.
const SupervisorCaller = "supervisor:"

// Redactor returns the function that masks secrets in what a caller says about a session.
type Redactor func(session uuid.UUID, caller string) func(text string) string

// Evaluation is the answer of POST /api/proxy/evaluate.
type Evaluation struct {
	Score     float64         `json:"composite_score"`
	Action    string          `json:"action"` // allow, queue:<priority> or deny:<reason>
	Reason    string          `json:"decision_reason"`
	ElapsedMS float64         `json:"evaluation_time_ms"`
	Results   []filter.Result `json:"filter_results"`
	// Contained is ours: the session has read something that contains it until it ends.
	Contained bool `json:"contained,omitempty"`
	// Watched is ours: somebody is listening for live frames, so they are worth sending.
	Watched bool `json:"watched,omitempty"`
	// Firm is ours: --allow-queued must leave the call denied.
	Firm bool `json:"firm,omitempty"`
	// Ran is set in a brief answer: every filter that ran, in order, with spaces between.
	Ran string `json:"filters_run,omitempty"`
}

// Abridge drops the results that say nothing.
func (e *Evaluation) Abridge() { e.Ran, e.Results = abridge(e.Results) }

// allResults undoes Abridge.
func (e *Evaluation) allResults() []filter.Result {
	return restore(e.Ran, e.Results, func(said filter.Result) string { return said.Filter },
		func(name string) filter.Result { return filter.Result{Filter: name} })
}

// Decision turns the answer back into what the engine decided. An action that it does not know
// is an error, never an allow.
func (e *Evaluation) Decision() (scoring.Decision, error) {
	name, _, _ := strings.Cut(e.Action, ":")
	action := scoring.Action(name)
	if !action.Valid() {
		return scoring.Decision{}, fmt.Errorf("the daemon answered with the unknown action %q", e.Action)
	}
	return scoring.Decision{
		Action: action, Score: e.Score, Reason: e.Reason, Results: e.allResults(), Firm: e.Firm,
		Elapsed: time.Duration(e.ElapsedMS * float64(time.Millisecond)),
	}, nil
}
