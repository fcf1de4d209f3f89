package tables

import (
	"fmt"
	"sync"
)

// Index returns a function that finds a row by its key. Keys are written in code, so a missing one is a bug, and panics.
func Index[T any](name string, keyOf func(T) string) func(key string) T {
	byKey := sync.OnceValue(func() map[string]T {
		rows := map[string]T{}
		for _, row := range Rows[T](name)() {
			rows[keyOf(row)] = row
		}
		return rows
	})
	return func(key string) T {
		row, found := byKey()[key]
		if !found {
			panic(fmt.Sprintf("the table %s has no row %q", name, key))
		}
		return row
	}
}

// Numbers is Index for a table of limits, whose columns are name and value.
func Numbers(table string) func(name string) float64 {
	type limit struct {
		Name  string  `toml:"name"`
		Value float64 `toml:"value"`
	}
	find := Index(table, func(l limit) string { return l.Name })
	return func(name string) float64 { return find(name).Value }
}

// Groups returns a function that lists the text in itemColumn of those rows whose keyColumn holds key. The caller must
// not change the list.
func Groups(name, keyColumn, itemColumn string) func(key string) []string {
	groups := lazily(name, func(rows []value) map[string][]string {
		groups := map[string][]string{}
		for _, row := range rows {
			key := row.cell(keyColumn).optionalText()
			groups[key] = append(groups[key], row.cell(itemColumn).text())
		}
		return groups
	})
	return func(key string) []string { return groups()[key] }
}
