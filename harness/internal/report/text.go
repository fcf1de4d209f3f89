package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Plain makes text from an implementation safe for a terminal, by spelling out its control characters.
func Plain(text string) string {
	var plain strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || !unicode.IsControl(r) && !unicode.Is(unicode.Bidi_Control, r) {
			plain.WriteRune(r)
		} else {
			plain.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return plain.String()
}

// Indent puts prefix before each line of text, and ends it with a newline.
func Indent(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+prefix) + "\n"
}

// Describe explains a failure: the rule, the difference, what the implementation did, and how to run it again.
func (r *Report) Describe(result Result) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s (%s)\n", result.Title, result.Source)
	for _, id := range result.Requirements {
		requirement := r.Requirement(id)
		fmt.Fprintf(&text, "%s [%s]: %s\n", id, strings.Join(append([]string{string(requirement.Basis)}, requirement.Pages...), ", "), requirement.Text)
	}
	text.WriteString("\n")
	if result.Step != "" {
		text.WriteString(result.Step + "\n")
	}
	text.WriteString(Indent("  ", result.Message))
	if result.Transcript != "" {
		text.WriteString("\nWhat the implementation did:\n" + Indent("  ", result.Transcript))
	}
	if result.Rerun != "" {
		text.WriteString("\nRerun: " + result.Rerun + "\n")
	}
	return Plain(text.String())
}

// WriteUnexpected writes a result that fails the run.
func (r *Report) WriteUnexpected(w io.Writer, result Result) {
	if result.UnexpectedPass() {
		fmt.Fprintf(w, "UNEXPECTED PASS %s\n  It is listed as known to fail: %s\n\n", Plain(result.ID), Plain(result.KnownFailure))
		return
	}
	fmt.Fprintf(w, "FAIL %s\n%s\n", Plain(result.ID), Indent("  ", r.Describe(result)))
}

// Notes says what the verdicts do not: why scenarios were skipped, and what else fails the run.
func (r *Report) Notes() []string {
	notes := map[string]int{}
	for _, result := range r.Results {
		switch {
		case result.Status == Skipped:
			notes["skipped: "+result.Message]++
		case result.NotRun:
			notes["failed without running: "+result.Message]++
		case result.UnexpectedPass():
			notes["passed although listed as known to fail"]++
		case result.Status == Failed && result.KnownFailure != "":
			notes["failed as the known-failing list expects"]++
		}
	}
	var lines []string
	for _, note := range slices.Sorted(maps.Keys(notes)) {
		lines = append(lines, fmt.Sprint(notes[note], " ", note))
	}
	if lines = append(lines, r.Problems...); r.Interrupted {
		lines = append(lines, "Interrupted: the remaining scenarios did not run.")
	}
	return lines
}

// WriteSummary writes the verdicts. Its last line is the count of scenarios passed, failed and skipped.
func (r *Report) WriteSummary(w io.Writer) {
	for _, note := range r.Notes() {
		fmt.Fprintln(w, Plain(note))
	}
	if !r.Harness.OwnFeatures {
		fmt.Fprintf(w, "Judged as grith %s\n", Plain(r.Harness.GrithVersion))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, v := range r.Verdicts {
		if v.Verdict != Untested {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", v.Level, v.Basis, v.Verdict, v.Tally())
		}
	}
	table.Flush()
	fmt.Fprintln(w, Count(r.Results))
}

func (c Counts) String() string {
	return fmt.Sprintf("%d passed, %d failed, %d skipped", c.Passed, c.Failed, c.Skipped)
}

// compareSources orders "file:line" by file, then by line as a number.
func compareSources(a, b string) int {
	fileA, lineA, _ := strings.Cut(a, ":")
	fileB, lineB, _ := strings.Cut(b, ":")
	return cmp.Or(cmp.Compare(fileA, fileB), cmp.Compare(len(lineA), len(lineB)), cmp.Compare(lineA, lineB))
}
