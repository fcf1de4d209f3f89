package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// WriteComparison sets the verdicts of several implementations side by side, then the requirements on which they differ.
func WriteComparison(w io.Writer, reports []*Report) {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	row := func(label string, cell func(*Report) string) {
		cells := []string{label}
		for _, r := range reports {
			cells = append(cells, Plain(cell(r)))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	fmt.Fprintf(table, "\t%s\n", strings.Join(Labels(reports), "\t"))
	row("", func(r *Report) string { return r.Implementation.Version })
	for _, first := range reports[0].Verdicts {
		tested := func(r *Report) bool { v := r.Find(first.Level, first.Basis); return v != nil && v.Verdict != Untested }
		if !slices.ContainsFunc(reports, tested) {
			continue
		}
		row(fmt.Sprintf("%s %s", first.Level, first.Basis), func(r *Report) string {
			if v := r.Find(first.Level, first.Basis); v != nil {
				return fmt.Sprintf("%s (%s)", v.Verdict, v.Tally())
			}
			return Untested
		})
	}
	for _, requirement := range requirementRows(reports) {
		if requirement.Failing() && len(slices.Compact(slices.Clone(requirement.Verdicts))) > 1 {
			fmt.Fprintf(table, "%s\t%s\n", Plain(requirement.ID), strings.Join(requirement.Verdicts, "\t"))
		}
	}
	row("", func(r *Report) string { return Count(r.Results).String() })
	table.Flush()
	for i, label := range Labels(reports) {
		for _, note := range reports[i].Notes() {
			fmt.Fprintf(w, "%s: %s\n", label, Plain(note))
		}
	}
}
