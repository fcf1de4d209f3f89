package suite

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/spec/release"
)

// Pattern picks scenarios by id, by a folder of ids, or by a requirement's id. A * stands for any text.
type Pattern struct {
	Text       string
	expression *regexp.Regexp
}

// NewPattern accepts any text.
func NewPattern(text string) Pattern {
	glob := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSuffix(text, "/"), "?")), `\*`, ".*")
	return Pattern{text, regexp.MustCompile("^" + glob + "($|/)")}
}

// Matches reports whether the pattern picks the scenario with this id and these requirements.
func (p Pattern) Matches(id string, requirements []string) bool {
	return p.expression.MatchString(id) || slices.ContainsFunc(requirements, p.expression.MatchString)
}

// Selection is the part of a suite that a command is about.
type Selection struct {
	Levels []spec.Level
	Bases  []spec.Basis
	// Only holds patterns, of which one must match; none means every scenario.
	Only []string
	// Quick leaves out the @slow scenarios.
	Quick bool
	// Changed leaves out the scenarios that hold in every release.
	Changed bool
	// Shard, counted from 1, takes every Shards-th scenario. Zero Shards takes all.
	Shard, Shards int
}

// Select returns the chosen scenarios. A pattern that picks nothing is an error, since it is probably mistyped.
func (s *Suite) Select(selection Selection) ([]Scenario, error) {
	chosen := slices.DeleteFunc(slices.Clone(s.Scenarios), func(scenario Scenario) bool {
		return !slices.Contains(selection.Levels, scenario.Level) || !slices.Contains(selection.Bases, scenario.Basis) ||
			selection.Quick && scenario.Slow || selection.Changed && scenario.Span == release.Span{}
	})
	if len(selection.Only) > 0 {
		picked := map[string]bool{}
		for _, text := range selection.Only {
			matching := Matching(chosen, text)
			if len(matching) == 0 {
				return nil, s.explainNoMatch(text)
			}
			for _, scenario := range matching {
				picked[scenario.ID] = true
			}
		}
		chosen = slices.DeleteFunc(chosen, func(scenario Scenario) bool { return !picked[scenario.ID] })
	}
	if selection.Shards > 0 {
		var shard []Scenario
		for i := selection.Shard - 1; i < len(chosen); i += selection.Shards {
			shard = append(shard, chosen[i])
		}
		chosen = shard
	}
	if len(chosen) == 0 {
		return nil, errors.New("no scenario is selected")
	}
	return chosen, nil
}

// Matching returns the scenarios that a pattern picks.
func Matching(scenarios []Scenario, text string) []Scenario {
	pattern := NewPattern(text)
	return slices.DeleteFunc(slices.Clone(scenarios), func(s Scenario) bool { return !pattern.Matches(s.ID, s.Requirements) })
}

func (s *Suite) explainNoMatch(text string) error {
	if others := Matching(s.Scenarios, text); len(others) > 0 {
		return fmt.Errorf("%q matches only scenarios that --level, --basis, --quick or --changed leave out, such as %s (%s, %s)",
			text, others[0].ID, others[0].Level, others[0].Basis)
	}
	if others := Matching(s.otherReleases, text); len(others) > 0 {
		return fmt.Errorf("%q matches only scenarios of other releases, such as %s (%s); --grith names the release", text, others[0].ID, others[0].Span)
	}
	return fmt.Errorf("%q matches no scenario; `grith-conform list` shows the ids", text)
}
