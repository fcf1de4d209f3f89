// Package pathmatch is the path-match filter: the rules of paths.toml, tried on
// each path of a call.
package pathmatch

import (
	"slices"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/pathname"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/spec/tables"
)

// Rule is an entry of paths.toml.
type Rule struct {
	filter.Finding
	Pattern    string               `toml:"pattern" rule:"required"`
	Operations []pathname.Operation `toml:"operations" rule:"required"`
	Exclude    []string             `toml:"exclude,omitempty"` // exact file names
	// WeakNameSignal turns the rule off among dependencies and build output.
	WeakNameSignal bool `toml:"weak_name_signal,omitempty"`

	matches func(subject) bool
}

// File is the content of paths.toml.
type File struct {
	Rules []Rule `toml:"rules" rule:"required"`
}

var rows = tables.Rows[struct {
	Rule
	SparesTemplates bool `toml:"spares_templates"`
}]("path-rules")

// BuiltIn returns the rules that apply when there is no paths.toml.
func BuiltIn() (file File) {
	for _, row := range rows() {
		if row.SparesTemplates {
			row.Exclude = paths.EnvTemplates()
		}
		file.Rules = append(file.Rules, row.Rule)
	}
	return file
}

// RuleFile is paths.toml.
var RuleFile = rulefile.Kind[File]{Name: "paths.toml", BuiltIn: BuiltIn}

// Rules is the filter.
type Rules struct {
	rules []Rule
	home  string
}

// Load reads paths.toml. Patterns that start with ~/ apply under home as well
// as under the usual home directories.
func Load(files rulefile.Loader, home string) *Rules {
	rules := RuleFile.Load(files).Rules
	for i := range rules {
		rules[i].matches = compile(rules[i].Pattern)
	}
	return &Rules{rules, home}
}

// Evaluate returns the highest-scoring rule over all paths of the call.
func (p *Rules) Evaluate(ctx *call.Context) filter.Result {
	var best filter.Result
	for _, access := range pathname.Accesses(&ctx.Call) {
		s := newSubject(access.Path, p.home)
		for i := range p.rules {
			r := &p.rules[i]
			if slices.Contains(r.Operations, access.Operation) && r.covers(s) && r.Result().Outranks(best) {
				best = r.Result()
			}
		}
	}
	return best
}

func (r *Rule) covers(s subject) bool {
	return r.matches(s) && !slices.Contains(r.Exclude, s.name) && (!r.WeakNameSignal || !pathname.InOpaqueTree(s.path))
}
