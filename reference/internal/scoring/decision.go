package scoring

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/spec/tables"
)

// Action is what becomes of a call. The zero value is not an action, so that a
// decision that was never made cannot pass for an allow.
type Action string

// The actions.
const (
	Allow Action = "allow"
	Queue Action = "queue"
	Deny  Action = "deny"
)

// Valid reports whether a is one of the three.
func (a Action) Valid() bool { return a == Allow || a == Queue || a == Deny }

// Priority ranks a queued call for review.
type Priority string

// The priorities.
const (
	Low      Priority = "Low"
	Medium   Priority = "Medium"
	High     Priority = "High"
	Critical Priority = "Critical"
)

var bands = tables.Rows[struct {
	Priority Priority `toml:"priority"`
	From     float64  `toml:"from"`
}]("priorities")

// PriorityOf ranks a score. The bands do not move with the thresholds.
func PriorityOf(score float64) Priority {
	for _, band := range bands() {
		if score >= band.From {
			return band.Priority
		}
	}
	return Low
}

type reason struct {
	Name string `toml:"name"`
	Text string `toml:"reason"`
}

var reasons = tables.Index("reasons", func(r reason) string { return r.Name })

func reasonFor(action Action, score float64) string {
	return filter.Fill(reasons(string(action)).Text, "score", strconv.FormatFloat(score, 'f', 1, 64))
}

// Decision is the outcome of scoring one call.
type Decision struct {
	Action Action
	Score  float64
	Reason string
	// Results has one entry for each filter that ran, in the order of the list.
	Results []filter.Result
	Elapsed time.Duration
	// Firm says that some result is.
	Firm bool
}

// Priority ranks the call for review; it matters only for Queue.
func (d *Decision) Priority() Priority { return PriorityOf(d.Score) }

// Label returns the decision as reports print it: ALLOW, QUEUE (High) or DENY.
func (d *Decision) Label() string {
	if d.Action == Queue {
		return "QUEUE (" + string(d.Priority()) + ")"
	}
	return strings.ToUpper(string(d.Action))
}

// Thresholds divide scores: at most Allow is allowed, above Deny is denied,
// and the rest is queued.
type Thresholds struct{ Allow, Deny float64 }

func (t Thresholds) route(score float64, results []filter.Result) Decision {
	decision := Decision{Score: score, Results: results, Firm: slices.ContainsFunc(results, func(r filter.Result) bool { return r.Firm })}
	switch {
	case score <= t.Allow:
		decision.Action, decision.Reason = Allow, reasonFor(Allow, score)
	case score <= t.Deny:
		decision.Action, decision.Reason = Queue, reasonFor(Queue, score)
	default: // also a sum that overflowed into NaN
		decision.Action, decision.Reason = Deny, denialReason(results)
	}
	return decision
}

func denialReason(results []filter.Result) string {
	var messages []string
	for _, result := range results {
		if result.Matched && result.Score > 0 {
			messages = append(messages, result.Message)
		}
	}
	if messages == nil {
		return reasons("deny without findings").Text
	}
	return strings.Join(messages, "; ")
}
