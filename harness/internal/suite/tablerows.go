package suite

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	messages "github.com/cucumber/messages/go/v34"

	"grith-conformance/harness/internal/suite/spec"
)

// fillExamples gives an Examples block tagged @table:NAME one example for each row of that table that has the header's
// columns and passes the block's @where:COLUMN=VALUE tags. It returns the table's rows by the id of their example.
func fillExamples(examples *messages.Examples, requirements *spec.Spec, newID func() string) (map[string]spec.Row, error) {
	names, conditions := tagValues(examples, "table"), tagValues(examples, "where")
	if len(names) == 0 {
		return nil, nil
	}
	table, found := requirements.Table(names[0])
	switch {
	case !found:
		return nil, fmt.Errorf("@table:%s: the spec has no such table", names[0])
	case len(names) > 1 || examples.TableHeader == nil || len(examples.TableBody) > 0:
		return nil, errors.New("examples from a table need one @table tag, a header, and no rows of their own")
	}
	columns := cellsOf(examples.TableHeader)
	wanted := map[string]string{}
	for _, condition := range conditions {
		column, value, _ := strings.Cut(condition, "=")
		wanted[column] = value
		columns = append(columns, column)
	}
	for _, column := range columns {
		if !table.HasColumn(column) {
			return nil, fmt.Errorf("the table %s has no column %q", table.Name, column)
		}
	}
	filled := map[string]spec.Row{}
	for _, row := range table.Rows {
		unfit := func(column string) bool {
			cell, present := row.Cells[column]
			value, conditional := wanted[column]
			return !present || conditional && !slices.Contains(cell, value)
		}
		if slices.ContainsFunc(columns, unfit) {
			continue
		}
		example := &messages.TableRow{Id: newID(), Location: examples.TableHeader.Location}
		for _, header := range examples.TableHeader.Cells {
			example.Cells = append(example.Cells, &messages.TableCell{Location: header.Location, Value: row.Cells[header.Value].String()})
		}
		examples.TableBody, filled[example.Id] = append(examples.TableBody, example), row
	}
	if len(filled) == 0 {
		return nil, fmt.Errorf("no row of the table %s fits these examples", table.Name)
	}
	return filled, nil
}

func tagValues(examples *messages.Examples, name string) (values []string) {
	for _, tag := range examples.Tags {
		if value, found := strings.CutPrefix(tag.Name, "@"+name+":"); found {
			values = append(values, value)
		}
	}
	return values
}

// UntriedRows returns the rows of the spec's tables that drive no example, and name no requirement that has a scenario.
func (s *Suite) UntriedRows() []spec.Row {
	covered := s.ByRequirement()
	var untried []spec.Row
	for _, table := range s.Spec.Tables {
		for _, row := range table.Rows {
			if !s.drivingRows[row.Source] && len(covered[row.TriedBy]) == 0 {
				untried = append(untried, row)
			}
		}
	}
	return untried
}
