package diff

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"grith-conformance/harness/internal/diff/corpus"
	"grith-conformance/harness/internal/report"
)

// mostPerGroup keeps a summary within the megabyte that a forge shows.
const mostPerGroup = 300

// WriteMarkdown writes for the reviewer of a pull request: the totals, then one line for each distinct call. All text from
// calls and implementations stands in code, where it cannot become markup.
func (r Report) WriteMarkdown(w io.Writer) error {
	totals := r.totals()
	last := len(totals) - 1
	blocks := append([]string{"**" + totals[last] + "**"}, totals[:last]...)
	if r.Untested != "" {
		blocks = append(blocks, "### Not covered", codeBlock(r.Untested))
	}
	for _, kind := range kinds {
		heading, changes := r.ofKind(kind)
		if len(changes) > 0 {
			blocks = append(blocks, "### "+heading)
		}
		for _, group := range distinct(changes, describe) {
			interleave(group)
			shown := min(len(group), shownPerGroup)
			if kind == ScoreOnly {
				shown = 0
			}
			if blocks = append(blocks, "Because of "+code(group[0].Cause)+":"); shown > 0 {
				blocks = append(blocks, bullets(group[:shown]))
			}
			if rest := group[shown:]; len(rest) > 0 {
				blocks = append(blocks, folded(fmt.Sprintf("Show %d of %d", len(rest), len(group)), bullets(rest)))
			}
		}
	}
	for _, a := range r.appendices() {
		blocks = append(blocks, folded(a.title, codeBlock(a.text)))
	}
	_, err := fmt.Fprintln(w, report.Plain(strings.Join(blocks, "\n\n")))
	return err
}

// interleave puts the first call of each rule before the second of any, so that one rule cannot fill the visible lines.
func interleave(changes []repeated) {
	seen := map[string]int{}
	for i, c := range changes {
		rules := fmt.Sprint(c.rules())
		changes[i].turn = seen[rules]
		seen[rules]++
	}
	slices.SortStableFunc(changes, func(a, b repeated) int { return a.turn - b.turn })
}

func describe(c Change) string { return corpus.Describe(c.Call) }

func bullets(changes []repeated) string {
	var lines []string
	for _, c := range changes[:min(len(changes), mostPerGroup)] {
		line := fmt.Sprintf("- %s%s: %s → %s", code(describe(c.Change)), c.count(), brief(c.Base), brief(c.Head))
		gone, added, rescored := c.rules()
		for _, part := range []struct {
			ids   []string
			words string
		}{{gone, "no longer fires"}, {added, "now fires"}, {rescored, "scores differently"}} {
			for _, id := range part.ids {
				line += "; " + code(id) + " " + part.words
			}
		}
		if c.Session != "" {
			line += "; in a session with other calls"
		}
		lines = append(lines, line)
	}
	if len(changes) > mostPerGroup {
		lines = append(lines, fmt.Sprintf("- and %d more; `--format json` lists them", len(changes)-mostPerGroup))
	}
	return strings.Join(lines, "\n")
}

func folded(title, content string) string {
	return "<details><summary>" + title + "</summary>\n\n" + content + "\n\n</details>"
}

func code(text string) string {
	const longest = 200
	text = ansi.Truncate(report.Plain(strings.ReplaceAll(text, "\n", `\n`)), longest, "…")
	if fence := fenceFor(text, "`"); fence != "`" {
		return fence + " " + text + " " + fence
	}
	return "`" + text + "`"
}

func codeBlock(text string) string {
	fence := fenceFor(text, "```")
	return fence + "\n" + text + "\n" + fence
}

func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}
