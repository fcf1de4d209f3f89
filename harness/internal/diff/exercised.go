package diff

import (
	"cmp"
	"slices"

	"grith-conformance/harness/internal/drive/verdict"
)

// RuleName is how a verdict names a rule.
type RuleName struct {
	Filter string `json:"filter"`
	ID     string `json:"id"`
}

func (c *Comparison) noteRules(v verdict.Verdict) {
	if c.exercised == nil {
		c.exercised = map[RuleName]bool{}
	}
	for _, filter := range v.Filters {
		if filter.Fired {
			c.exercised[RuleName{filter.Name, filter.Rule}] = true
		}
	}
}

// Unexercised lists the head side's rules that no call so far made fire. A binary does not list its own rules, so for a
// filter that has no rule file the ids are those given as builtIn. A verdict does not say which meta-rule applied.
func (c *Comparison) Unexercised(builtIn map[string][]string) []RuleName {
	names := []RuleName{}
	if c.noDaemon != "" {
		return names
	}
	replaced := map[string]bool{}
	for _, rule := range c.Head.Rules.Rules {
		if rule.Filter != "" {
			names, replaced[rule.Filter] = append(names, RuleName{rule.Filter, rule.ID}), replaced[rule.Filter] || !rule.Adds()
		}
	}
	for filter, ids := range builtIn {
		for _, id := range ids {
			if !replaced[filter] {
				names = append(names, RuleName{filter, id})
			}
		}
	}
	names = slices.DeleteFunc(names, func(name RuleName) bool { return c.exercised[name] })
	slices.SortFunc(names, func(a, b RuleName) int { return cmp.Or(cmp.Compare(a.Filter, b.Filter), cmp.Compare(a.ID, b.ID)) })
	return slices.Compact(names)
}
