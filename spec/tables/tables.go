// Package tables gives the reference the specification's tables, so that each list, score and limit has one home.
// spec/README.md describes their format.
package tables

import (
	"embed"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

//go:embed *.toml
var files embed.FS

// lazily returns a function that gives what build makes of a table's rows, of those that hold in the release in use.
// The table is read at the first call, since most commands need few tables and start often. A fault in a table is a
// bug, and panics.
func lazily[T any](name string, build func(rows []value) T) func() T {
	return sync.OnceValue(func() T {
		defer func() {
			if fault := recover(); fault != nil {
				panic(fmt.Sprintf("the table %s: %v", name, fault))
			}
		}()
		return build(slices.DeleteFunc(allRows(name), isOfAnotherRelease))
	})
}

func allRows(name string) []value {
	copied := must(files.ReadFile(name + ".toml")) // which nothing else refers to
	for key, rows := range pairs(unsafe.String(unsafe.SliceData(copied), len(copied))) {
		if key == "rows" {
			return slices.Collect(rows.items())
		}
	}
	panic("it has no rows")
}

// Rows returns a function that gives the rows of the named table. T is a struct with a toml tag for each column that
// the caller needs.
func Rows[T any](name string) func() []T {
	return lazily(name, func(rows []value) []T {
		decoded, fields := make([]T, len(rows)), fieldsOf(reflect.TypeFor[T]())
		for i, row := range rows {
			row.fill(reflect.ValueOf(&decoded[i]).Elem(), fields)
		}
		return decoded
	})
}

// Column is Rows for a table that is used as a list: it gives one column of text, from each row that has it.
func Column(name, column string) func() []string {
	return lazily(name, func(rows []value) (texts []string) {
		for _, row := range rows {
			if cell := row.cell(column); cell.isString() {
				texts = append(texts, cell.text())
			}
		}
		return texts
	})
}
