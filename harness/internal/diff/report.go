package diff

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"grith-conformance/harness/internal/drive/verdict"
	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/suite"
)

// shownPerGroup bounds the text and Markdown forms. The JSON form lists every change.
const shownPerGroup = 20

// Report is the result of a comparison.
type Report struct {
	Format  int      `json:"format"`
	Calls   int      `json:"calls"`
	Changes []Change `json:"changes"`
	// Feature holds a scenario for each generated call on which the sides disagree, expecting the base's verdict.
	Feature     string     `json:"feature,omitempty"`
	Unexercised []RuleName `json:"unexercised_rules"`
	// UnusableRows counts the audit rows that were too cut or redacted to give their call.
	UnusableRows int    `json:"unusable_audit_rows"`
	Untested     string `json:"untested,omitempty"`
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

// layout is how one of the readable forms sets a heading, and a block of text that must stay as it is.
type layout struct {
	heading func(string) string
	block   func(language, text string) string
}

// WriteText writes for a terminal.
func (r Report) WriteText(w io.Writer) error {
	return r.write(w, layout{
		heading: func(title string) string { return title + "\n" },
		block:   func(_, text string) string { return report.Indent("  ", text) },
	})
}

// WriteMarkdown writes for a pull request. All text from calls and implementations stands in code blocks.
func (r Report) WriteMarkdown(w io.Writer) error {
	return r.write(w, layout{
		heading: func(title string) string { return "### " + title + "\n\n" },
		block: func(language, text string) string {
			fence := "```"
			for strings.Contains(text, fence) {
				fence += "`"
			}
			return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence + "\n"
		},
	})
}

func (r Report) write(w io.Writer, l layout) error {
	var text strings.Builder
	section := func(title, language, body string) {
		if body != "" {
			text.WriteString(l.heading(title) + l.block(language, body) + "\n")
		}
	}
	rescored := 0
	for _, kind := range kinds {
		changes := slices.DeleteFunc(slices.Clone(r.Changes), func(c Change) bool { return c.Kind != kind })
		section(fmt.Sprintf("%s%s: %d", strings.ToUpper(kind[:1]), kind[1:], len(changes)), "", byCause(changes))
		if kind == ScoreOnly {
			rescored = len(changes)
		}
	}
	section("The generated calls, as scenarios", "gherkin", r.Feature)
	section(fmt.Sprintf("Rules that no call exercises: %d", len(r.Unexercised)), "", byFilter(r.Unexercised))
	section("Not covered", "", r.Untested)
	if r.UnusableRows > 0 {
		fmt.Fprintf(&text, "%d audit rows were too cut or redacted to rebuild their call.\n", r.UnusableRows)
	}
	fmt.Fprintf(&text, "%d calls: %d decisions flipped, %d other scores changed\n", r.Calls, len(r.Changes)-rescored, rescored)
	_, err := io.WriteString(w, report.Plain(text.String()))
	return err
}

func byCause(changes []Change) string {
	var text strings.Builder
	for len(changes) > 0 {
		size := slices.IndexFunc(changes, func(c Change) bool { return c.Cause != changes[0].Cause })
		if size < 0 {
			size = len(changes)
		}
		fmt.Fprintf(&text, "%s (%d)\n", changes[0].Cause, size)
		for _, c := range changes[:min(size, shownPerGroup)] {
			fmt.Fprintf(&text, "  %s -> %s  %.200s\n      from %s\n", brief(c.Base), brief(c.Head), strings.Join(strings.Fields(string(c.Call)), " "), c.Origin)
		}
		if size > shownPerGroup {
			fmt.Fprintf(&text, "  and %d more; --format json lists them\n", size-shownPerGroup)
		}
		changes = changes[size:]
	}
	return text.String()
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
