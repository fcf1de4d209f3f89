package rulefile

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// fault is a flaw in one table of a file, which is named like "rules[2]".
type fault struct{ table, cause string }

// check finds what decoding would let through: a required key that is absent,
// a number where a label belongs, and a NaN or infinity, which would make every
// comparison with a threshold meaningless.
func check(schema reflect.Type, value any, table string) *fault {
	switch schema.Kind() {
	case reflect.Pointer:
		return check(schema.Elem(), value, table)
	case reflect.Slice:
		items, _ := value.([]any)
		for i, item := range items {
			if f := check(schema.Elem(), item, fmt.Sprintf("%s[%d]", table, i)); f != nil {
				return f
			}
		}
	case reflect.Struct:
		if keys, ok := value.(map[string]any); ok {
			return checkTable(schema, keys, table)
		}
	}
	return nil
}

func checkTable(schema reflect.Type, keys map[string]any, table string) *fault {
	for field := range schema.Fields() {
		if field.Anonymous {
			if f := check(field.Type, keys, table); f != nil {
				return f
			}
			continue
		}
		key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		value, present := keys[key]
		if !present {
			if field.Tag.Get("rule") == "required" {
				return &fault{table, fmt.Sprintf("missing key %q", key)}
			}
			continue
		}
		if number, ok := value.(float64); ok && (math.IsNaN(number) || math.IsInf(number, 0)) {
			return &fault{table, fmt.Sprintf("%q must be a finite number", key)}
		}
		if _, isText := value.(string); !isText && reflect.PointerTo(field.Type).Implements(reflect.TypeFor[label]()) {
			return &fault{table, fmt.Sprintf("%q must be a string", key)}
		}
		if f := check(field.Type, value, strings.TrimPrefix(table+"."+key, ".")); f != nil {
			return f
		}
	}
	return nil
}

type label interface{ UnmarshalText([]byte) error }

// lineOf returns the line of the header of a table such as "meta_rules[1].conditions[0]".
// For a table written inline it gives the nearest header around it, or else 1.
func lineOf(text []byte, table string) int {
	var parser unstable.Parser
	parser.Reset(text)
	entries := map[string]int{} // how many entries each array of tables has so far
	line := 1
	for parser.NextExpression() {
		header := parser.Expression()
		if header.Kind != unstable.Table && header.Kind != unstable.ArrayTable {
			continue
		}
		var name string
		var position unstable.Range
		for keys := header.Key(); keys.Next(); {
			name, position = strings.TrimPrefix(name+"."+string(keys.Node().Data), "."), keys.Node().Raw
			if header.Kind == unstable.ArrayTable && keys.IsLast() {
				entries[name]++
			}
			if count := entries[name]; count > 0 {
				name = fmt.Sprintf("%s[%d]", name, count-1)
			}
		}
		if strings.HasPrefix(table+".", name+".") {
			line = parser.Shape(position).Start.Line
		}
	}
	return line
}
