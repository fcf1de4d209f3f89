package rulefile

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"grith-conformance/reference/internal/plumbing/tomldoc"
	"grith-conformance/reference/internal/scoring/filter"
)

// check finds what decoding would let through: a key that is unknown, or required and absent, a severity that is
// misspelt, and a NaN or infinity, which would make every comparison with a threshold meaningless.
func check(schema reflect.Type, value any, at string) (flaws []Flaw) {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if schema.Kind() == reflect.Slice {
				flaws = append(flaws, check(schema.Elem(), item, fmt.Sprintf("%s[%d]", at, i))...)
			}
		}
	case tomldoc.Table:
		if schema.Kind() == reflect.Struct {
			return checkTable(schema, value, at)
		}
	}
	return flaws
}

func checkTable(schema reflect.Type, table tomldoc.Table, at string) (flaws []Flaw) {
	unknown := tomldoc.Keys(table)
	for _, field := range reflect.VisibleFields(schema) {
		key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		if key == "" {
			continue
		}
		unknown = slices.DeleteFunc(unknown, func(given string) bool { return strings.EqualFold(given, key) }) // as the decoder matches
		value, present := table[key]
		keyAt := within(at, key)
		number, _ := value.(float64)
		switch {
		case !present && field.Tag.Get("rule") == "required":
			flaws = append(flaws, Flaw{at, fmt.Sprintf("missing key %q", key), SpoilsFile})
		case math.IsNaN(number) || math.IsInf(number, 0):
			flaws = append(flaws, Flaw{keyAt, fmt.Sprintf("%q must be a finite number", key), SpoilsFile})
		case present && field.Type == reflect.TypeFor[filter.Severity]():
			flaws = append(flaws, checkSeverity(keyAt, value)...)
		default:
			flaws = append(flaws, check(field.Type, value, keyAt)...)
		}
	}
	for _, key := range unknown {
		flaws = append(flaws, Flaw{within(at, key), fmt.Sprintf("unknown key %q is ignored", key), Slight})
	}
	return flaws
}

func within(at, key string) string { return strings.TrimPrefix(at+"."+key, ".") }

func checkSeverity(at string, value any) []Flaw {
	text, isText := value.(string)
	if !isText {
		return []Flaw{{at, `"severity" must be a string`, SpoilsFile}}
	}
	var names []string
	for severity := range filter.Critical + 1 {
		names = append(names, severity.String())
	}
	return Slight.Unless(at, "severity", strings.ToLower(text), names)
}
