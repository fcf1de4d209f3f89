// Package pathmatch is the path-match filter: the rules of paths.toml, tried on
// each path of a call.
package pathmatch

import (
	_ "embed"
	"slices"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/pathname"
	"grith-conformance/reference/internal/scoring/rulefile"
)

//go:embed paths.toml
var builtIn []byte

type rule struct {
	filter.Finding
	Pattern    string               `toml:"pattern" rule:"required"`
	Operations []pathname.Operation `toml:"operations" rule:"required"`
	Exclude    []string             `toml:"exclude"` // exact file names
	// WeakNameSignal turns the rule off among dependencies and build output.
	WeakNameSignal bool `toml:"weak_name_signal"`

	matches func(subject) bool
}

type file struct {
	Rules []rule `toml:"rules" rule:"required"`
}

// Rules is the filter.
type Rules struct {
	rules []rule
	home  string
}

// Load reads paths.toml. Patterns that start with ~/ apply under home as well
// as under the usual home directories.
func Load(files rulefile.Loader, home string) *Rules {
	rules := rulefile.Load[file](files, "paths.toml", builtIn).Rules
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

func (r *rule) covers(s subject) bool {
	return r.matches(s) && !slices.Contains(r.Exclude, s.name) && (!r.WeakNameSignal || !pathname.InOpaqueTree(s.path))
}
