// Package tomldoc treats any TOML document as plain data, for code that merges or compares documents whatever their schema.
package tomldoc

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Table is a decoded table. A value is a Table, a []any, or a string, number or boolean.
type Table = map[string]any

// Of returns the document that v encodes to. A v that TOML cannot hold is a bug, and panics.
func Of(v any) (document Table) {
	if err := toml.Unmarshal(Encode(v), &document); err != nil {
		panic(fmt.Sprintf("%T as TOML: %v", v, err))
	}
	return document
}

// Encode writes a schema's value or a Table. Like Of, it panics for any other.
func Encode(v any) []byte {
	text, err := toml.Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("%T as TOML: %v", v, err))
	}
	return text
}

// Add merges more into base: a list grows, a table is merged, and any other value is replaced. Keys go into lower
// case, since decoding ignores their case.
func Add(base, more Table) {
	for key, value := range more {
		key = strings.ToLower(key)
		switch value := value.(type) {
		case Table:
			inner, _ := base[key].(Table)
			if inner == nil {
				inner = Table{}
				base[key] = inner
			}
			Add(inner, value)
		case []any:
			list, _ := base[key].([]any)
			base[key] = slices.Concat(list, value)
		default:
			base[key] = value
		}
	}
}

// Flatten returns the values beneath all tables, under their dotted keys.
func Flatten(table Table) map[string]any {
	flat := map[string]any{}
	for key, value := range table {
		inner, nested := value.(Table)
		if !nested {
			flat[key] = value
		}
		for innerKey, innerValue := range Flatten(inner) {
			flat[key+"."+innerKey] = innerValue
		}
	}
	return flat
}

// Nest returns the document that has only this dotted key.
func Nest(key string, value any) Table {
	first, rest, dotted := strings.Cut(key, ".")
	if dotted {
		value = Nest(rest, value)
	}
	return Table{first: value}
}

// Keys lists the keys of the flat tables, sorted and each once.
func Keys(flat ...map[string]any) (keys []string) {
	for _, table := range flat {
		keys = slices.AppendSeq(keys, maps.Keys(table))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Show writes a value much as TOML would, on one line.
func Show(value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		return fmt.Sprintf("%q", value)
	case []any:
		for _, item := range value {
			parts = append(parts, Show(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Table:
		for _, key := range Keys(value) {
			parts = append(parts, key+" = "+Show(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(value)
}
