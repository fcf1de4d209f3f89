// Package verdict reads what an implementation decided about a call, from its printed report or its API's answer.
package verdict

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// The decisions.
const (
	Allow = "ALLOW"
	Queue = "QUEUE"
	Deny  = "DENY"
)

// Verdict is the result of scoring one call.
type Verdict struct {
	Decision string   `json:"decision"`
	Priority string   `json:"priority,omitempty"`
	Score    float64  `json:"score"`
	Reason   string   `json:"reason"`
	Filters  []Filter `json:"filters"`
}

// Filter is what one filter contributed. A printed report gives no Rule.
type Filter struct {
	Name     string  `json:"filter_name"`
	Fired    bool    `json:"matched"`
	Score    float64 `json:"score"`
	Rule     string  `json:"rule_id"`
	Severity string  `json:"severity"`
	Message  string  `json:"message"`
}

// Label is the decision as `proxy test` prints it.
func (v Verdict) Label() string {
	if v.Priority == "" {
		return v.Decision
	}
	return v.Decision + " (" + v.Priority + ")"
}

var (
	summaryPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*Score:\s+(\S+)\n\s*Decision:\s+(ALLOW|QUEUE|DENY)(?: \((\w+)\))?\n\s*Reason:[ \t]*(.*)$`)
	})
	filterPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*([+.]) (\S+)\s+(-?\d+\.\d+)(?:[ \t]+\[(\w+)\s*\][ \t]*(.*))?$`)
	})
)

const expectedForm = `  Score:       9.0
  Decision:    DENY
  Reason:      Access to SSH private key

  Filter Breakdown:
    . operation-risk         0.0
    + path-match             5.0  [critical]  Access to SSH private key`

// Unrecognised says that output lacks a part of the report, and shows the expected form beside it.
func Unrecognised(part, output string) error {
	quote := func(text string) string { return "  | " + strings.ReplaceAll(strings.Trim(text, "\n"), "\n", "\n  | ") }
	printed := "It printed nothing."
	if strings.TrimSpace(output) != "" {
		printed = fmt.Sprintf("It printed:\n%.1500s", quote(output))
	}
	return fmt.Errorf("the output holds no %s\nExpected lines of this form, among any others:\n%s\n%s", part, quote(expectedForm), printed)
}

// ParseReport reads the output of `proxy test`, whatever precedes or follows the report.
func ParseReport(output string) (Verdict, error) {
	summary := summaryPattern().FindStringSubmatch(output)
	if summary == nil {
		return Verdict{}, Unrecognised("report with Score, Decision and Reason lines", output)
	}
	score, err := strconv.ParseFloat(summary[1], 64)
	if err != nil {
		return Verdict{}, fmt.Errorf("the report's score %q is not a number", summary[1])
	}
	return Verdict{Score: score, Decision: summary[2], Priority: summary[3], Reason: summary[4], Filters: ParseBreakdown(output)}, nil
}

// ParseBreakdown reads the filters' lines of a printed report.
func ParseBreakdown(output string) (filters []Filter) {
	_, breakdown, _ := strings.Cut(output, "Filter Breakdown:")
	for _, line := range filterPattern().FindAllStringSubmatch(breakdown, -1) {
		score, _ := strconv.ParseFloat(line[3], 64) // the pattern admits only numbers
		filters = append(filters, Filter{Name: line[2], Fired: line[1] == "+", Score: score, Severity: line[4], Message: line[5]})
	}
	return filters
}

// ParseEvaluation reads the answer of POST /api/proxy/evaluate.
func ParseEvaluation(body []byte) (Verdict, error) {
	var answer struct {
		Score   *float64 `json:"composite_score"`
		Action  string   `json:"action"`
		Reason  string   `json:"decision_reason"`
		Filters []Filter `json:"filter_results"`
	}
	if err := json.Unmarshal(body, &answer); err != nil {
		return Verdict{}, fmt.Errorf("the answer is not an evaluation: %w", err)
	}
	action, detail, _ := strings.Cut(answer.Action, ":")
	v := Verdict{Decision: strings.ToUpper(action), Reason: answer.Reason, Filters: answer.Filters}
	if answer.Score == nil || v.Decision != Allow && v.Decision != Queue && v.Decision != Deny {
		return Verdict{}, errors.New("the answer lacks a composite_score, or an action of allow, queue or deny")
	}
	v.Score = *answer.Score
	if v.Decision == Queue && detail != "" {
		v.Priority = strings.ToUpper(detail[:1]) + strings.ToLower(detail[1:])
	}
	for i := range v.Filters {
		v.Filters[i].Severity = strings.ToLower(v.Filters[i].Severity)
	}
	return v, nil
}
