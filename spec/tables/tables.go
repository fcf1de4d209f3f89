// Package tables gives the reference the specification's tables, so that each list, score and limit has one home.
// spec/README.md describes their format.
package tables

import (
	"embed"
	"fmt"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed *.toml
var files embed.FS

// Rows returns a function that gives the rows of the named table that hold in the release in use. T is a struct with a
// toml tag for each column that the caller needs. The table is decoded at the first call, since most commands need few
// tables and start often. A fault in a table is a bug, and panics.
func Rows[T any](name string) func() []T {
	return sync.OnceValue(func() []T {
		var table struct {
			Rows []T `toml:"rows"`
		}
		text, err := files.ReadFile(name + ".toml")
		if err == nil {
			err = toml.Unmarshal(text, &table)
		}
		if err == nil {
			table.Rows, err = ofThisRelease(table.Rows, text)
		}
		if err != nil {
			panic(fmt.Sprintf("the table %s: %v", name, err))
		}
		return table.Rows
	})
}

// Column is Rows for a table that is used as a list: it gives one column of text, from each row that has it.
func Column(name, column string) func() []string {
	return sync.OnceValue(func() (values []string) {
		for _, row := range Rows[map[string]any](name)() {
			if value, ok := row[column].(string); ok {
				values = append(values, value)
			}
		}
		return values
	})
}
