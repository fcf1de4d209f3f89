// Package metarule owns the rules that adjust a call's score by which filters
// fired together.
package metarule

import (
	"slices"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/spec/tables"
)

// RuleFile is meta_rules.toml.
var RuleFile = rulefile.Kind[Set]{Name: "meta_rules.toml", BuiltIn: func() Set { return Set{slices.Clone(builtInRules())} }}

var builtInRules = tables.Rows[rule]("meta-rules")

// Set is the content of meta_rules.toml.
type Set struct {
	Rules []rule `toml:"meta_rules" rule:"required"`
}

type rule struct {
	ID         string      `toml:"id" rule:"required"`
	Message    string      `toml:"message" rule:"required"`
	Conditions []condition `toml:"conditions,inline" rule:"required"`
	Adjustment float64     `toml:"score_adjustment,omitempty"`
	Override   *float64    `toml:"score_override,omitempty"`
}

// condition holds when every key that it sets does.
type condition struct {
	Filter       string    `toml:"filter,omitempty"`
	RuleID       string    `toml:"rule_id,omitempty"` // read only beside Filter
	Matched      *bool     `toml:"matched,omitempty"` // read only beside Filter
	CallType     call.Type `toml:"call_type,omitempty"`
	PathContains *string   `toml:"path_contains,omitempty"`
	TaintSource  string    `toml:"taint_source,omitempty"`
	MetadataFlag string    `toml:"metadata_flag,omitempty"`
}

// Load reads meta_rules.toml.
func Load(files rulefile.Loader) Set { return RuleFile.Load(files) }

// filterName also accepts the snake_case names that older rule files use.
func (cond *condition) filterName() string { return strings.ReplaceAll(cond.Filter, "_", "-") }

// Apply returns the final score of a call whose results add up to sum. The
// adjustments of all rules that hold are added, unless one is an override.
func (s Set) Apply(c *call.Call, results []filter.Result, sum float64) float64 {
	adjustment := 0.0
	for _, r := range s.Rules {
		if slices.ContainsFunc(r.Conditions, func(cond condition) bool { return !cond.holds(c, results) }) {
			continue
		}
		if r.Override != nil {
			return *r.Override
		}
		adjustment += r.Adjustment
	}
	return sum + adjustment
}

func (cond *condition) holds(c *call.Call, results []filter.Result) bool {
	if cond.PathContains != nil {
		if path, ok := c.PrimaryPath(); !ok || !strings.Contains(path, *cond.PathContains) {
			return false
		}
	}
	return (cond.CallType == "" || cond.CallType == c.Type) &&
		(cond.Filter == "" || slices.ContainsFunc(results, cond.namesResult)) &&
		(cond.TaintSource == "" || slices.ContainsFunc(results, cond.namesTaintSource)) &&
		(cond.MetadataFlag == "" || slices.ContainsFunc(results, cond.namesFlag))
}

func (cond *condition) namesResult(r filter.Result) bool {
	return r.Filter == cond.filterName() &&
		(cond.RuleID == "" || cond.RuleID == r.RuleID) &&
		(cond.Matched == nil || *cond.Matched == r.Matched)
}

func (cond *condition) namesTaintSource(r filter.Result) bool {
	active, _ := r.Metadata["active_taint_sources"].([]string)
	return slices.Contains(active, cond.TaintSource) || r.Metadata["taint_source_category"] == cond.TaintSource
}

func (cond *condition) namesFlag(r filter.Result) bool { return r.Metadata[cond.MetadataFlag] == true }
