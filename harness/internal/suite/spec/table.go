package spec

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"grith-conformance/harness/internal/textfile"
	"grith-conformance/internal/tomlsource"
	"grith-conformance/spec/release"
)

// The columns that every table may use without declaring them.
const (
	basisColumn   = "basis"
	triedByColumn = "tried_by"
	sinceColumn   = "since"
	untilColumn   = "until"
)

var commonColumns = []string{basisColumn, triedByColumn, sinceColumn, untilColumn}

// Table is one file of spec/tables: the lists, scores and limits that requirements refer to.
type Table struct {
	Name, Source string
	About        string
	Columns      []Column
	Rows         []Row
}

// Column is one field of a table's rows.
type Column struct {
	Name  string `toml:"name"`
	About string `toml:"about"`
	// Hidden keeps a column that only scenarios need off the page.
	Hidden bool `toml:"hidden"`
	// Prose shows the cells as Markdown, for a column that explains and holds no value to copy.
	Prose bool `toml:"prose"`
}

// Row is one item of a table.
type Row struct {
	Cells map[string]Cell
	Basis Basis
	// Span is the releases that have the row.
	Span release.Span
	// TriedBy names the requirement whose scenarios try a row that drives no example.
	TriedBy string
	// Source is the file and line.
	Source string
}

// Cell is a value as its file spells it, or the items of a list.
type Cell []string

func (c Cell) String() string { return strings.Join(c, ", ") }

// HasColumn reports whether the table declares a column of that name.
func (t *Table) HasColumn(name string) bool {
	return slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Name == name })
}

// Table returns the table with the given name.
func (s *Spec) Table(name string) (*Table, bool) {
	index := slices.IndexFunc(s.Tables, func(t Table) bool { return t.Name == name })
	if index < 0 {
		return nil, false
	}
	return &s.Tables[index], true
}

func (s *Spec) loadTables(fsys fs.FS, dir string) error {
	names, err := fs.Glob(fsys, path.Join(dir, "tables/*.toml"))
	problems := []error{err}
	for _, name := range names {
		text, err := textfile.ReadFS(fsys, name)
		if err == nil {
			var table Table
			table, err = parseTable(name, []byte(text))
			s.Tables = append(s.Tables, table)
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

func parseTable(file string, text []byte) (Table, error) {
	table := Table{Name: strings.TrimSuffix(path.Base(file), ".toml"), Source: file}
	var head struct {
		About   string   `toml:"about"`
		Columns []Column `toml:"columns"`
	}
	if err := toml.Unmarshal(text, &head); err != nil {
		return table, tomlsource.Locate(file, err)
	}
	table.About, table.Columns = head.About, head.Columns

	// The syntax tree has what decoding loses: each row's line, and a number's spelling.
	var problems []error
	err := tomlsource.EachItem(text, "rows", func(row *unstable.Node, line int) {
		source := fmt.Sprintf("%s:%d", file, line)
		if err := table.addRow(row, source); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", source, err))
		}
	})
	if len(problems) == 0 && (table.About == "" || len(table.Columns) == 0 || len(table.Rows) == 0) {
		return table, fmt.Errorf("%s: a table needs about, columns and rows", file)
	}
	return table, errors.Join(append(problems, err)...)
}

func (t *Table) addRow(node *unstable.Node, source string) error {
	if node.Kind != unstable.InlineTable {
		return errors.New("a row is written { column = value, … }")
	}
	row := Row{Cells: map[string]Cell{}, Source: source}
	for entries := node.Children(); entries.Next(); {
		column := tomlsource.KeyOf(entries.Node())
		if !t.HasColumn(column) && !slices.Contains(commonColumns, column) {
			return fmt.Errorf("%q is not among the table's columns", column)
		}
		row.Cells[column] = cellOf(entries.Node().Value())
	}
	var err error
	if row.Basis, err = Choose(row.Cells[basisColumn].String(), Bases); err != nil {
		return fmt.Errorf("%s: %w", basisColumn, err)
	}
	for _, end := range []string{sinceColumn, untilColumn} {
		if cell, given := row.Cells[end]; given {
			if err := row.Span.Narrow(end, cell.String()); err != nil {
				return fmt.Errorf("%s: %w", end, err)
			}
		}
	}
	row.TriedBy = row.Cells[triedByColumn].String()
	t.Rows = append(t.Rows, row)
	return nil
}

func cellOf(value *unstable.Node) Cell {
	cell := Cell{}
	switch value.Kind {
	case unstable.Array:
		for items := value.Children(); items.Next(); {
			cell = append(cell, cellOf(items.Node()).String())
		}
	case unstable.InlineTable:
		for entries := value.Children(); entries.Next(); {
			cell = append(cell, tomlsource.KeyOf(entries.Node())+" = "+cellOf(entries.Node().Value()).String())
		}
	default:
		cell = append(cell, string(value.Data))
	}
	return cell
}
