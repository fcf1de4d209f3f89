// Package metarule owns the rules that adjust a call's score by which filters
// fired together.
package metarule

import (
	_ "embed"
	"slices"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
)

//go:embed meta_rules.toml
var builtIn []byte

// Set is the content of meta_rules.toml.
type Set struct {
	Rules []rule `toml:"meta_rules" rule:"required"`
}

type rule struct {
	ID         string      `toml:"id" rule:"required"`
	Message    string      `toml:"message" rule:"required"`
	Conditions []condition `toml:"conditions" rule:"required"`
	Adjustment float64     `toml:"score_adjustment"`
	Override   *float64    `toml:"score_override"`
}

// condition holds when every key that it sets does.
type condition struct {
	Filter       filterName `toml:"filter"`
	RuleID       string     `toml:"rule_id"` // read only beside Filter
	Matched      *bool      `toml:"matched"` // read only beside Filter
	CallType     call.Type  `toml:"call_type"`
	PathContains *string    `toml:"path_contains"`
	TaintSource  string     `toml:"taint_source"`
	MetadataFlag string     `toml:"metadata_flag"`
}

// Load reads meta_rules.toml.
func Load(files rulefile.Loader) Set {
	set := rulefile.Load[Set](files, "meta_rules.toml", builtIn)
	for _, r := range set.Rules {
		for i := range r.Conditions {
			r.Conditions[i].Filter.modernise()
		}
	}
	return set
}

type filterName string

// modernise accepts the snake_case names that older rule files use.
func (n *filterName) modernise() { *n = filterName(strings.ReplaceAll(string(*n), "_", "-")) }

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
	return r.Filter == string(cond.Filter) &&
		(cond.RuleID == "" || cond.RuleID == r.RuleID) &&
		(cond.Matched == nil || *cond.Matched == r.Matched)
}

func (cond *condition) namesTaintSource(r filter.Result) bool {
	active, _ := r.Metadata["active_taint_sources"].([]string)
	return slices.Contains(active, cond.TaintSource) || r.Metadata["taint_source_category"] == cond.TaintSource
}

func (cond *condition) namesFlag(r filter.Result) bool { return r.Metadata[cond.MetadataFlag] == true }
