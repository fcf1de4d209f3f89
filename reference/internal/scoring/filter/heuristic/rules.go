package heuristic

import (
	"slices"
	"strings"

	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/pathname"
	"grith-conformance/spec/tables"
)

// rule is one heuristic. A score of zero means that it ignores such operations.
type rule struct {
	ID       string          `toml:"id"`
	Group    string          `toml:"group"`
	Read     float64         `toml:"read"`
	List     float64         `toml:"list"` // replaces Read, for every rule of the group
	Change   float64         `toml:"change"`
	Severity filter.Severity `toml:"severity"`
	Message  string          `toml:"message"` // follows the operation's name
}

// rules run from general to specific, and the last of equal scores wins.
var rules = tables.Rows[rule]("heuristics")

// winner returns the rule that scores the subject highest, or nil.
func (s *subject) winner() *rule {
	var best *rule
	// Every browser and Electron app opens the certificate store, so it is set apart from the rest of .pki.
	setApart := s.at(nssStore)
	all := rules()
	for i := range all {
		r := &all[i]
		if score := s.score(r); score > 0 && (best == nil || score >= s.score(best)) &&
			(!setApart || r.Group == nssStore) && s.in(r.Group) {
			best = r
		}
	}
	if best != nil && s.createsDir && best.Group == secretWord {
		return nil // a directory named auth or tokens holds nothing yet
	}
	return best
}

func (s *subject) score(r *rule) float64 {
	if s.operation.Changes() {
		return r.Change
	}
	if s.operation == pathname.List && slices.ContainsFunc(rules(), func(other rule) bool { return other.Group == r.Group && other.List > 0 }) {
		return r.List
	}
	return r.Read
}

func (s *subject) report(r *rule) filter.Result {
	message := string(s.operation) + " " + strings.Replace(r.Message, "{name}", s.name, 1)
	return filter.Match(r.ID, s.score(r), r.Severity, message)
}
