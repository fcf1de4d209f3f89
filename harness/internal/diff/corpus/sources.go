package corpus

import (
	"maps"
	"slices"
	"strings"

	"grith-conformance/harness/internal/drive/rules"
	"grith-conformance/harness/internal/suite/spec"
)

// Sources is what calls are generated from. Each that is not empty gives an equal share.
type Sources struct {
	// Spec gives the rows of the tables that scoring rests on.
	Spec *spec.Spec
	// BuiltIn and Own give calls to vary.
	BuiltIn, Own []Entry
	// Rules are those that the change touches.
	Rules []rules.Rule
}

// columnKinds says what to make of a value in a column of the spec's tables. A pattern is a path's or a command's.
var columnKinds = map[string]rules.Kind{
	"pattern": rules.Path, "place": rules.Place, "directory": rules.Place, "suffix": rules.Ending, "extension": rules.Ending,
	"domain": rules.Domain, "host": rules.Domain, "ending": rules.Domain, "port": rules.Port, "scheme": rules.Scheme,
	"program": rules.Program, "command": rules.Program, "token": rules.Program, "regex": rules.Regex,
}

// tableRules returns the values of each table that a scoring requirement links, as rules.
func tableRules(s *spec.Spec) (byTable [][]rules.Rule) {
	for _, table := range s.Tables {
		scores := func(r spec.Requirement) bool {
			return r.Level == spec.Scoring && strings.Contains(r.Text, "tables/"+table.Name+".toml")
		}
		if !slices.ContainsFunc(s.Requirements, scores) {
			continue
		}
		var found []rules.Rule
		for _, row := range table.Rows {
			for _, column := range table.Columns {
				kind, usable := columnKinds[column.Name]
				if kind == rules.Path && !strings.Contains(table.Name, "path") {
					kind = rules.Command
				}
				if value := row.Cells[column.Name].String(); usable && value != "" {
					found = append(found, rules.Rule{Kind: kind, Pattern: value})
				}
			}
		}
		if len(found) > 0 {
			byTable = append(byTable, found)
		}
	}
	return byTable
}

// grouped splits items by a key, in the order of the keys.
func grouped[T any](items []T, keyOf func(T) string) (groups [][]T) {
	byKey := map[string][]T{}
	for _, item := range items {
		byKey[keyOf(item)] = append(byKey[keyOf(item)], item)
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		groups = append(groups, byKey[key])
	}
	return groups
}
