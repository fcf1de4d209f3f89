package mutate

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/spec/release"
)

// firstTries is how many documented scenarios go before the likeliest others. Trying them all first would cost a minute
// for each mutant that only another basis catches.
const firstTries = 25

// candidates returns the scenarios with which to judge a mutant, in the order in which to try them.
func (c *Campaign) candidates(m Mutant) []suite.Scenario {
	var documented, others []suite.Scenario
	for _, scenario := range c.Scenarios {
		switch {
		case m.Kind == Variants && !scenario.Span.Holds(release.First):
		case scenario.Basis != spec.Documented:
			others = append(others, scenario)
		case m.Kind != Faults || slices.Contains(scenario.Requirements, m.Requirement):
			documented = append(documented, scenario)
		}
	}
	if m.Kind == Faults || m.Kind == Variants {
		return documented
	}
	documented, others = c.likeliest(m, documented), c.likeliest(m, others)
	d, o := min(firstTries, len(documented)), min(firstTries, len(others))
	if c.Quick || c.Unobservable[m.Name] != "" { // enough to expose a careless entry in the ledger
		return slices.Concat(documented[:d], others[:o])
	}
	return slices.Concat(documented[:d], others[:o], documented[d:], others[o:])
}

// likeliest keeps the scenarios that run the changed code. It prefers one that mentions the changed rule or has caught
// a mutant of the same file, and then a quick one that runs blocks nearby which few others, and few of those before it, run.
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
		hints := c.mentions(scenarios[i], m.hints) + c.journal.catches(m.file, scenarios[i].ID)
		candidates = append(candidates, candidate{Scenario: scenarios[i], run: run, hints: hints})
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
	promise := func(k candidate) float64 { return k.rarity / float64(1+k.twins) / (0.5 + k.run.Duration.Seconds()) }
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.hints, a.hints), cmp.Compare(promise(b), promise(a)))
	})
	var chosen []suite.Scenario
	for _, k := range candidates {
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
