package catalogue

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/textfile"
)

const (
	sourcesMarker = "<!-- sources -->\n"
	docsURL       = "https://github.com/grith-ai/grith-docs/blob/HEAD/content/docs/%s.mdx"
)

// StalePages returns the spec's pages whose generated parts are out of date, each with the text that it should have.
// A page shows a table between the lines <!-- table: NAME --> and <!-- end -->, and ends with links to the pages of
// grith's documentation on which its requirements rest. The error names each table that is not shown exactly once.
func StalePages(fsys fs.FS, s *spec.Spec) (map[string]string, error) {
	block := regexp.MustCompile(`(?ms)^<!-- table: (\S+) -->\n.*?^<!-- end -->$`)
	names, err := fs.Glob(fsys, "spec/*.md")
	problems := []error{err}
	stale, shown := map[string]string{}, map[string]int{}
	for _, name := range names {
		old, err := textfile.ReadFS(fsys, name)
		problems = append(problems, err)
		text := block.ReplaceAllStringFunc(old, func(old string) string {
			tableName := block.FindStringSubmatch(old)[1]
			table, found := s.Table(tableName)
			switch {
			case !found:
				problems = append(problems, fmt.Errorf("%s: the spec has no table %s", name, tableName))
				return old
			case strings.Contains(old, "\n<!-- table:"):
				problems = append(problems, fmt.Errorf("%s: the table %s lacks its line <!-- end -->", name, tableName))
				return old
			}
			shown[tableName]++
			return fmt.Sprintf("<!-- table: %s -->\n%s<!-- end -->", tableName, showTable(table))
		})
		if text = withSources(text, name, s); err == nil && text != old {
			stale[name] = text
		}
	}
	for _, table := range s.Tables {
		if shown[table.Name] != 1 {
			problems = append(problems, fmt.Errorf("%s: %d pages show this table, not one", table.Source, shown[table.Name]))
		}
	}
	return stale, errors.Join(problems...)
}

func withSources(text, page string, s *spec.Spec) string {
	links := map[string]bool{}
	for _, r := range s.Requirements {
		if r.File() == page {
			for _, slug := range r.Pages {
				links[fmt.Sprintf("[%s]("+docsURL+")", slug, slug)] = true
			}
		}
	}
	text, _, _ = strings.Cut(text, "\n"+sourcesMarker)
	if len(links) == 0 {
		return text
	}
	return text + "\n" + sourcesMarker + "In grith's documentation:\n" + strings.Join(slices.Sorted(maps.Keys(links)), ",\n") + ".\n"
}

func showTable(table *spec.Table) string {
	columns := slices.DeleteFunc(slices.Clone(table.Columns), func(c spec.Column) bool { return c.Hidden })
	var page strings.Builder
	fmt.Fprintf(&page, "[`%s`](tables/%[1]s.toml): %s\n\n", table.Name, table.About)
	for _, column := range columns {
		if column.About != "" {
			fmt.Fprintf(&page, "- `%s`: %s\n", column.Name, column.About)
		}
	}
	page.WriteString("\n|")
	for _, column := range columns {
		fmt.Fprintf(&page, " %s |", column.Name)
	}
	fmt.Fprintf(&page, " basis |\n%s|\n", strings.Repeat("|---", len(columns)+1))
	for _, row := range mergeRuns(table.Rows, columns) {
		fmt.Fprintf(&page, "| %s |\n", strings.Join(row, " | "))
	}
	return page.String()
}

// mergeRuns gives the cells of each row. Neighbours that differ only in the first column share a line, so that a list
// of a hundred extensions does not take a hundred.
func mergeRuns(rows []spec.Row, columns []spec.Column) (lines [][]string) {
	for _, row := range rows {
		var line []string
		for _, column := range columns {
			if column.Prose {
				line = append(line, cell(row.Cells[column.Name].String()))
			} else {
				line = append(line, showCell(row.Cells[column.Name]))
			}
		}
		line = append(line, strings.TrimSuffix(string(row.Basis)+", "+row.Span.String(), ", "))
		if last := len(lines) - 1; last >= 0 && slices.Equal(lines[last][1:], line[1:]) {
			lines[last][0] += "; " + line[0]
		} else {
			lines = append(lines, line)
		}
	}
	return lines
}

func showCell(items spec.Cell) string {
	var shown []string
	for _, item := range items {
		shown = append(shown, cell(showValue(item)))
	}
	return strings.Join(shown, ", ")
}

// showValue sets a value as code, unless it is a number or is itself Markdown. One whose ends or control characters
// would not show is quoted.
func showValue(value string) string {
	_, notNumber := strconv.ParseFloat(value, 64)
	switch {
	case value == "" || value != strings.TrimSpace(value) || strings.ContainsFunc(value, func(r rune) bool { return r < ' ' }):
		value = strconv.Quote(value)
	case notNumber == nil, strings.Contains(value, " ") && strings.Count(value, "`") >= 2:
		return value
	}
	if strings.Contains(value, "`") {
		return "`` " + value + " ``"
	}
	return "`" + value + "`"
}
