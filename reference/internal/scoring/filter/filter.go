// Package filter owns what all filters share: their interface, their phases
// and the result that each gives for a call. The filters are its subpackages.
package filter

import (
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/plumbing/printable"
)

// Filter scores calls. Evaluate is called from many goroutines at once and
// must not change the context. A filter's name and phase stand in the engine's list.
type Filter interface {
	// Evaluate returns the filter's one finding, or the zero Result for none.
	Evaluate(ctx *call.Context) Result
}

// Func is a filter that needs no state.
type Func func(ctx *call.Context) Result

// Evaluate calls f.
func (f Func) Evaluate(ctx *call.Context) Result { return f(ctx) }

// Phase is one of the three rounds in which filters run.
type Phase uint8

// The phases, in order.
const (
	Static Phase = iota + 1
	Pattern
	Context
)

func (p Phase) String() string { return [...]string{"static", "pattern", "context"}[p-1] }

// Result is what one filter made of one call. The zero value is no match.
type Result struct {
	Filter   string   `json:"filter_name"` // filled in by the engine
	Matched  bool     `json:"matched"`
	Score    float64  `json:"score"`
	RuleID   string   `json:"rule_id"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	// Metadata is read by meta-rules: flags are bool, taint sources a string or []string.
	Metadata map[string]any `json:"metadata,omitempty"`
	// Firm keeps --allow-queued from letting the call through, and NeedsPerson keeps learned reputation from doing so.
	Firm, NeedsPerson bool `json:"-"`
}

// Match returns the result of a rule that fired.
func Match(ruleID string, score float64, severity Severity, message string) Result {
	return Result{Matched: true, Score: score, RuleID: ruleID, Severity: severity, Message: printable.UTF8(message)}
}

// Outranks reports whether r should replace best where the first of equals wins.
func (r Result) Outranks(best Result) bool {
	return r.Matched && (!best.Matched || r.Score > best.Score)
}

// Severity is a filter's label for a finding. It never affects the decision.
type Severity uint8

// The severities, mildest first.
const (
	Notice Severity = iota
	Warning
	Error
	Critical
)

// SeverityOf labels a computed score.
func SeverityOf(score float64) Severity {
	switch {
	case score >= 8:
		return Critical
	case score >= 5:
		return Error
	case score >= 3:
		return Warning
	}
	return Notice
}

// String returns the label in lower case, as reports print it.
func (s Severity) String() string { return [...]string{"notice", "warning", "error", "critical"}[s] }

// Title returns the label as JSON spells it.
func (s Severity) Title() string { return [...]string{"Notice", "Warning", "Error", "Critical"}[s] }

// MarshalJSON writes Title.
func (s Severity) MarshalJSON() ([]byte, error) { return []byte(`"` + s.Title() + `"`), nil }

// MarshalText writes the label as rule files spell it.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a label in any case. An unknown one means Notice, as in grith.
func (s *Severity) UnmarshalText(text []byte) error {
	for *s = Critical; *s > Notice && !strings.EqualFold(s.String(), string(text)); {
		*s--
	}
	return nil
}
