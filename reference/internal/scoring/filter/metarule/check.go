package metarule

import (
	"fmt"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter/taint"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/spec/tables"
)

var filterNames = tables.Column("filters", "name")

// Check finds the conditions that can never hold.
func (s *Set) Check() (flaws []rulefile.Flaw) {
	var types []string
	for _, t := range call.Types() {
		types = append(types, string(t))
	}
	for i, r := range s.Rules {
		for j, cond := range r.Conditions {
			oneOf := func(key, value string, choices []string) {
				if value != "" {
					flaws = append(flaws, rulefile.SpoilsRule.Unless(fmt.Sprintf("meta_rules[%d].conditions[%d].%s", i, j, key), key, value, choices)...)
				}
			}
			oneOf("filter", cond.filterName(), filterNames())
			oneOf("call_type", string(cond.CallType), types)
			oneOf("taint_source", cond.TaintSource, taint.Categories())
			oneOf("metadata_flag", cond.MetadataFlag, []string{"exfil_shape", "dlp_detected"})
		}
	}
	return flaws
}
