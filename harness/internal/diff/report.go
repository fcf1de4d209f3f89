package diff

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"grith-conformance/harness/internal/drive/verdict"
	"grith-conformance/harness/internal/suite"
)

// Report is the result of a comparison.
type Report struct {
	Format  int      `json:"format"`
	Calls   int      `json:"calls"`
	Changes []Change `json:"changes"`
	// Feature holds a scenario for each generated call on which the sides disagree, expecting the base's verdict.
	Feature     string     `json:"feature,omitempty"`
	Unexercised []RuleName `json:"unexercised_rules"`
	// UnusableRows counts the audit rows that were too cut or redacted to give their call.
	UnusableRows int `json:"unusable_audit_rows"`
	// Unusable lists them, when that is asked for.
	Unusable []string `json:"unusable,omitempty"`
	// Generated counts the generated calls, and GeneratedDiffering those on which the sides differed, before any was shrunk.
	Generated          int `json:"generated_calls,omitempty"`
	GeneratedDiffering int `json:"generated_calls_differing,omitempty"`
	// BaseFaults is what is wrong with the base's rule files, and no longer with the head's.
	BaseFaults string `json:"base_faults,omitempty"`
	Untested   string `json:"untested,omitempty"`
}

// NewReport orders the changes for a reviewer. Those found among generated calls also become scenarios.
func (c *Comparison) NewReport(calls int, changes, generated []Change) Report {
	sortChanges(generated)
	all := append(append([]Change{}, changes...), generated...)
	sortChanges(all)
	return Report{Format: 1, Calls: calls, Changes: all, Feature: c.feature(generated), Untested: c.Untested()}
}

func (c *Comparison) feature(changes []Change) string {
	if len(changes) == 0 {
		return ""
	}
	text := "Feature: Calls that the change scores differently\n"
	if files := c.Base.Rules.Files; len(files) > 0 {
		text += "\n  Background:\n"
		for _, name := range slices.Sorted(maps.Keys(files)) {
			content := strings.TrimSpace(files[name])
			text += suite.Step{Keyword: "Given", Text: fmt.Sprintf("the rule file %q:", name), Doc: &content}.Gherkin("    ")
		}
	}
	for i, change := range changes {
		steps := []suite.Step{
			{Keyword: "When", Text: "I test the call " + string(change.Call)},
			{Keyword: "Then", Text: fmt.Sprintf("the decision is %q", change.Base.Decision)},
			{Keyword: "And", Text: fmt.Sprintf("the score is %.1f", change.Base.Score)},
		}
		if change.Base.Decision == refused {
			steps = append(steps[:1], suite.Step{Keyword: "Then", Text: `the output does not contain "Decision:"`})
		}
		scenario := suite.Scenario{Title: fmt.Sprintf("Generated call %d (%s)", i+1, change.Cause), Steps: steps}
		text += fmt.Sprintf("\n  # The head gives %s.\n%s", brief(change.Head), scenario.Gherkin())
	}
	return text
}

func brief(v verdict.Verdict) string {
	if v.Decision == refused {
		return refused
	}
	return fmt.Sprintf("%s %.1f", v.Decision, v.Score)
}

// WriteJSON writes every change.
func (r Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(r)
}

// ofKind returns the changes of one kind, and their heading.
func (r Report) ofKind(kind string) (heading string, changes []Change) {
	changes = slices.DeleteFunc(slices.Clone(r.Changes), func(c Change) bool { return c.Kind != kind })
	return fmt.Sprintf("%s%s: %d", strings.ToUpper(kind[:1]), kind[1:], len(changes)), changes
}

// appendix is a part of the report that both readable forms show as plain text.
type appendix struct{ title, text string }

func (r Report) appendices() []appendix {
	return slices.DeleteFunc([]appendix{
		{fmt.Sprintf("Rules that no call exercises: %d", len(r.Unexercised)), byFilter(r.Unexercised)},
		{"Faults of the base's rule files, which the head mends", r.BaseFaults},
		{"Audit rows whose call could not be rebuilt", strings.Join(r.Unusable, "\n")},
	}, func(a appendix) bool { return a.text == "" })
}

// totals returns the closing lines. The last counts the calls and the changes.
func (r Report) totals() (lines []string) {
	if r.UnusableRows > len(r.Unusable) {
		lines = append(lines, fmt.Sprintf("%d audit rows were too cut or redacted to rebuild their call; --list-unusable shows them.", r.UnusableRows))
	}
	if r.Generated > 0 {
		lines = append(lines, fmt.Sprintf("%d of %d generated calls differed; each is listed in its simplest form, once.", r.GeneratedDiffering, r.Generated))
	}
	_, rescored := r.ofKind(ScoreOnly)
	return append(lines, fmt.Sprintf("%d calls: %d decisions flipped, %d other scores changed", r.Calls, len(r.Changes)-len(rescored), len(rescored)))
}

// repeated is a change that stands for all those that read the same.
type repeated struct {
	Change
	times int
	// turn counts the earlier changes of its group that the same rules cause.
	turn int
}

// distinct splits changes, which are sorted, by their cause, and keeps one of those for which text and verdicts are the same.
func distinct(changes []Change, text func(Change) string) (byCause [][]repeated) {
	var places map[string]int
	for i, change := range changes {
		if i == 0 || change.Cause != changes[i-1].Cause {
			byCause, places = append(byCause, nil), map[string]int{}
		}
		group, key := &byCause[len(byCause)-1], text(change)+brief(change.Base)+brief(change.Head)
		if _, seen := places[key]; !seen {
			places[key], *group = len(*group), append(*group, repeated{Change: change})
		}
		(*group)[places[key]].times++
	}
	return byCause
}

func (r repeated) count() string {
	if r.times == 1 {
		return ""
	}
	return fmt.Sprintf(" (%d times)", r.times)
}

func byFilter(names []RuleName) string {
	var text strings.Builder
	for i, name := range names {
		if i > 0 && names[i-1].Filter == name.Filter {
			text.WriteString(", " + name.ID)
		} else {
			text.WriteString("\n" + name.Filter + ": " + name.ID)
		}
	}
	return strings.TrimSpace(text.String())
}
