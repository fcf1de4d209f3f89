package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
)

// WriteComparison sets the verdicts of several implementations side by side, then the requirements on which they differ.
func WriteComparison(w io.Writer, reports []*Report) {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	defer table.Flush()
	row := func(label string, cell func(*Report) string) {
		cells := []string{label}
		for _, r := range reports {
			cells = append(cells, Plain(cell(r)))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	row("", func(r *Report) string { return filepath.Base(r.Implementation.Path) })
	row("", func(r *Report) string { return r.Implementation.Version })
	for _, first := range reports[0].Verdicts {
		row(fmt.Sprintf("%s %s", first.Level, first.Basis), func(r *Report) string {
			if v := r.Find(first.Level, first.Basis); v != nil {
				return fmt.Sprintf("%s (%d of %d)", v.Verdict, v.Passed, v.Total)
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
}
