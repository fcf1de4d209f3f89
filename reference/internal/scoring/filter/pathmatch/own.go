package pathmatch

import (
	"slices"
	"strings"

	"grith-conformance/reference/internal/scoring/filter/pathname"
)

// Own returns the rules that a user has written to raise a score. A built-in rule that was copied along with them is
// not one, unless it has been made stricter.
func (p *Rules) Own() *Rules {
	builtIn := BuiltIn().Rules
	return &Rules{home: p.home, rules: slices.DeleteFunc(slices.Clone(p.rules), func(r Rule) bool {
		return r.Score <= 0 || slices.ContainsFunc(builtIn, func(b Rule) bool {
			return b.Pattern == r.Pattern && b.Score >= r.Score && slices.Equal(b.Operations, r.Operations)
		})
	})}
}

// Any reports whether a rule covers the access, of those that accept accepts.
func (p *Rules) Any(access pathname.Access, accept func(score float64, namesFolder bool) bool) bool {
	if len(p.rules) == 0 {
		return false
	}
	s := newSubject(access.Path, p.home)
	return slices.ContainsFunc(p.rules, func(r Rule) bool {
		return slices.Contains(r.Operations, access.Operation) && r.covers(s) && accept(r.Score, strings.Contains(r.Pattern, "/"))
	})
}
