package mutate

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"grith-conformance/harness/internal/spec"
	"grith-conformance/harness/internal/suite"
)

// candidates returns the scenarios with which to judge a mutant, in the order in which to try them.
func (c *Campaign) candidates(m Mutant) []suite.Scenario {
	var documented, others []suite.Scenario
	for _, scenario := range c.Scenarios {
		switch {
		case scenario.Basis != spec.Documented:
			others = append(others, scenario)
		case m.Kind != Faults || slices.Contains(scenario.Requirements, m.Requirement):
			documented = append(documented, scenario)
		}
	}
	if m.Kind == Faults || m.Kind == Variants {
		return documented
	}
	return append(c.likeliest(m, documented), c.likeliest(m, others)...)
}

// likeliest keeps the scenarios that run the changed code, and of those at most Most. It prefers one that mentions the
// changed rule, and then one that runs blocks nearby which few others, and few of those before it, run.
func (c *Campaign) likeliest(m Mutant, scenarios []suite.Scenario) []suite.Scenario {
	changed, nearby := c.coverage.blocksAround(m)
	type candidate struct {
		suite.Scenario
		run           coveredRun
		hints, rarity float64
		// twins counts the likelier candidates that run the very same blocks nearby.
		twins int
	}
	var candidates []candidate
	runners := map[int]float64{}
	for i, run := range c.runsOf(scenarios) {
		if !slices.ContainsFunc(changed, run.ran) {
			continue
		}
		candidates = append(candidates, candidate{Scenario: scenarios[i], run: run, hints: c.mentions(scenarios[i], m.hints)})
		for _, index := range nearby {
			if run.ran(index) {
				runners[index]++
			}
		}
	}
	seen := map[string]int{}
	for i := range candidates {
		k := &candidates[i]
		feature, _, _ := strings.Cut(k.Source, ":")
		signature := []byte(feature)
		for _, index := range nearby {
			if k.run.ran(index) {
				k.rarity += 1 / runners[index]
				signature = append(signature, byte(index), byte(index>>8))
			}
		}
		k.twins = seen[string(signature)]
		seen[string(signature)]++
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.hints, a.hints), cmp.Compare(b.rarity/float64(1+b.twins), a.rarity/float64(1+a.twins)))
	})
	var chosen []suite.Scenario
	for _, k := range candidates[:min(len(candidates), c.Most)] {
		// A mutant that hangs should not cost the whole deadline. The reference is held to the same one.
		k.Deadline = min(k.Deadline, 10*time.Second+3*k.run.Duration)
		chosen = append(chosen, k.Scenario)
	}
	return chosen
}

// mentions weighs the hints that a scenario holds by their length, so that a rule's id counts more than "read".
func (c *Campaign) mentions(scenario suite.Scenario, hints []string) (weight float64) {
	for _, hint := range hints {
		if hint = strings.Trim(hint, "~*"); strings.Contains(c.texts[scenario.ID], hint) {
			weight += float64(len(hint))
		}
	}
	return weight
}

// blocksAround returns the block that holds the change, and those of its package. For a change outside any function,
// such as a constant or a table, the whole package counts as changed.
func (c *coverage) blocksAround(m Mutant) (changed, nearby []int) {
	position := m.line*columnsPerLine + m.column
	for index, b := range c.Blocks {
		if path.Dir(b.File) == path.Dir(m.file) {
			nearby = append(nearby, index)
		}
		if b.File == m.file && b.Start <= position && position < b.End {
			changed = append(changed, index)
		}
	}
	if len(changed) == 0 {
		return nearby, nearby
	}
	return changed, nearby
}
