package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

// Bounds that keep the summary of a run to about a screen for each hundred failing requirements.
const (
	causesShown       = 8
	requirementsShown = 3
	lineWidth         = 120
)

// Gist reduces a failure's message to what it may share with others: its first line and, if short, the actual value.
func Gist(message string) string {
	const longestValue = 40
	gist, rest, _ := strings.Cut(message, "\n")
	gist, _, _ = strings.Cut(strings.TrimSuffix(gist, ":"), "; ")
	if _, actual, found := strings.Cut(rest, "+ actual:"); found && strings.HasSuffix(message[:len(message)-len(rest)], ":\n") {
		if actual = strings.TrimSpace(actual); len(actual) <= longestValue && !strings.Contains(actual, "\n") {
			return gist + " is wrong: got " + cmp.Or(actual, "nothing")
		}
		return gist + " is wrong"
	}
	return gist
}

// WriteCauses sums up the results that fail the run. They are grouped by what went wrong and then by requirement, the
// largest group first, since one fault in an implementation usually fails many scenarios in the same way.
func (r *Report) WriteCauses(w io.Writer) {
	byCause := map[string][]Result{}
	for _, result := range r.Results {
		if cause := cmp.Or(result.Cause, Gist(result.Message), "passed, but is listed as known to fail"); result.Unexpected() && !result.NotRun {
			byCause[cause] = append(byCause[cause], result)
		}
	}
	if len(byCause) == 0 {
		return
	}
	var text strings.Builder
	text.WriteString("By what went wrong, the likeliest common cause first:\n\n")
	var rest []Result
	for i, cause := range largestFirst(byCause) {
		results := byCause[cause]
		if i >= causesShown {
			rest = append(rest, results...)
			continue
		}
		fmt.Fprintf(&text, "%s\n", clip(fmt.Sprintf("%5d  %s", len(results), cause)))
		r.writeRequirements(&text, results, requirementsShown)
		fmt.Fprintf(&text, "       For example: %s\n\n", results[0].ID)
	}
	if len(rest) > 0 {
		fmt.Fprintf(&text, "%5d  in %d other ways\n", len(rest), len(byCause)-causesShown)
		r.writeRequirements(&text, rest, 0)
		text.WriteString("\n")
	}
	fmt.Fprint(w, Plain(text.String()))
}

// writeRequirements names every requirement of the results, and quotes the first few.
func (r *Report) writeRequirements(w io.Writer, results []Result, quoted int) {
	byRequirement := map[string][]Result{}
	for _, result := range results {
		for _, id := range result.Requirements {
			byRequirement[id] = append(byRequirement[id], result)
		}
	}
	var others []string
	for i, id := range largestFirst(byRequirement) {
		if count := len(byRequirement[id]); i < quoted {
			fmt.Fprintln(w, clip(fmt.Sprintf("       %s (%d of %d): %s", id, count, r.Scenarios[id], unlinked(r.Requirement(id).Text))))
		} else {
			others = append(others, fmt.Sprintf("%s (%d)", id, count))
		}
	}
	const perLine = 7
	for line := range slices.Chunk(others, perLine) {
		fmt.Fprintf(w, "       %s\n", strings.Join(line, ", "))
	}
}

func largestFirst(groups map[string][]Result) []string {
	return slices.SortedFunc(maps.Keys(groups), func(a, b string) int { return cmp.Or(len(groups[b])-len(groups[a]), cmp.Compare(a, b)) })
}

var markdownLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[([^\[\]]+)\]\([^()\s]+\)`) })

// unlinked keeps only the text of a requirement's links, which lead nowhere from a report.
func unlinked(markdown string) string { return markdownLink().ReplaceAllString(markdown, "$1") }

func clip(line string) string { return ansi.Truncate(Plain(line), lineWidth, "…") }

// Abridged keeps the start of a long message and the end of a long transcript.
func (r Result) Abridged() Result {
	const kept = 40
	if lines := strings.Split(r.Message, "\n"); len(lines) > kept {
		r.Message = fmt.Sprintf("%s\n[… %d more lines]", strings.Join(lines[:kept], "\n"), len(lines)-kept)
	}
	if lines := strings.Split(r.Transcript, "\n"); len(lines) > kept {
		r.Transcript = fmt.Sprintf("[… %d earlier lines]\n%s", len(lines)-kept, strings.Join(lines[len(lines)-kept:], "\n"))
	}
	return r
}
