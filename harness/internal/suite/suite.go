// Package suite loads Gherkin features as scenarios with stable ids, ties them to the spec, and selects among them.
package suite

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/spec/release"
)

// DefaultDeadline bounds a scenario that has no @deadline tag.
const DefaultDeadline = 30 * time.Second

// Suite is a specification with its scenarios.
type Suite struct {
	Spec      spec.Spec
	Scenarios []Scenario
	// Digest is the SHA-256 of the feature files and of the examples that tables gave them, by which two reports can be seen to judge the same thing.
	Digest string

	// drivingRows holds the source of each row of the spec's tables from which an example was made.
	drivingRows map[string]bool
	// otherReleases holds the scenarios that For left out.
	otherReleases []Scenario
}

// Scenario is one scenario, or one row of an outline's examples, with its background.
type Scenario struct {
	ID, Title string
	// Source is the file and line.
	Source       string
	Requirements []string
	Level        spec.Level
	Basis        spec.Basis
	// Span is the releases of grith that must pass it.
	Span  release.Span
	Steps []Step

	Slow, NeedsWorld bool
	Deadline         time.Duration
	// Programs must be on the world's PATH, and Arch must be the machine's when set; else the scenario is skipped.
	Programs []string
	Arch     string
	// Attached holds the files beside the feature that its steps name, once they are bound.
	Attached map[string][]byte `json:",omitempty"`
	// Beside opens a file by its name relative to the scenario's feature. It does not reach into a world.
	Beside func(name string) (fs.File, error) `json:"-"`
}

// Step is one line of a scenario.
type Step struct {
	Keyword, Text string
	Doc           *string    `json:",omitempty"`
	Table         [][]string `json:",omitempty"`
	// Phrase names the definition that the text matches, once the step is bound.
	Phrase string `json:",omitempty"`
}

// Gherkin writes the scenario as it would stand in a feature file, with examples filled in.
func (s Scenario) Gherkin() string {
	var text strings.Builder
	tags := slices.Clone(s.Requirements)
	for end := range strings.SplitSeq(s.Span.String(), " and ") {
		if end != "" {
			tags = append(tags, strings.Replace(end, " ", ":", 1))
		}
	}
	if len(tags) > 0 {
		fmt.Fprintf(&text, "  @%s\n", strings.Join(tags, " @"))
	}
	fmt.Fprintf(&text, "  Scenario: %s\n", s.Title)
	for _, step := range s.Steps {
		text.WriteString(step.Gherkin("    "))
	}
	return text.String()
}

// Gherkin writes the step with its doc string or table, each line after indent.
func (s Step) Gherkin(indent string) string {
	lines := []string{s.Keyword + " " + s.Text}
	if s.Doc != nil {
		lines = append(lines, `  """`)
		for line := range strings.SplitSeq(strings.ReplaceAll(*s.Doc, `"""`, `\"\"\"`), "\n") {
			lines = append(lines, "  "+line)
		}
		lines = append(lines, `  """`)
	}
	escape := strings.NewReplacer(`\`, `\\`, "|", `\|`, "\n", `\n`)
	for _, row := range s.Table {
		line := "  |"
		for _, cell := range row {
			line += " " + escape.Replace(cell) + " |"
		}
		lines = append(lines, line)
	}
	return indent + strings.Join(lines, "\n"+indent) + "\n"
}
