// Package jsonmatch compares JSON with a pattern that names only what matters.
//
// An object may have more keys than its pattern. An array has the pattern's elements in order, unless the pattern ends
// in "...": then each other element must match somewhere. A string that starts with @ may be a matcher.
package jsonmatch

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"
)

// Value is decoded JSON of any shape.
type Value = any

// absent stands for the value of a key that an object lacks.
type absent struct{}

// Match returns every way in which actual differs from pattern, or nil.
func Match(pattern, actual Value) error { return match("$", pattern, actual) }

func match(path string, pattern, actual Value) error {
	equal := false
	switch want := pattern.(type) {
	case map[string]Value:
		if object, ok := actual.(map[string]Value); ok {
			return matchObject(path, want, object)
		}
	case []Value:
		if array, ok := actual.([]Value); ok {
			return matchArray(path, want, array)
		}
	case string:
		var err error
		if equal, err = matchText(want, actual); err != nil {
			return fmt.Errorf("%s: %q: %w", path, want, err)
		}
	case float64:
		// Sums of scores differ in their last bits with the order of addition.
		got, ok := actual.(float64)
		equal = ok && math.Abs(got-want) < 1e-9
	default:
		equal = pattern == actual
	}
	if equal {
		return nil
	}
	return fmt.Errorf("%s: want %s, got %s", path, Format(pattern), Format(actual))
}

func matchObject(path string, want, got map[string]Value) error {
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(want)) {
		value, present := got[key]
		if !present {
			value = absent{}
		}
		problems = append(problems, match(path+"."+key, want[key], value))
	}
	return errors.Join(problems...)
}

func matchArray(path string, want, got []Value) error {
	var problems []error
	if len(want) > 0 && want[len(want)-1] == "..." {
		for _, element := range want[:len(want)-1] {
			if !slices.ContainsFunc(got, func(candidate Value) bool { return Match(element, candidate) == nil }) {
				problems = append(problems, fmt.Errorf("%s: none of the %d elements has %s", path, len(got), Format(element)))
			}
		}
		return errors.Join(problems...)
	}
	if len(want) != len(got) {
		return fmt.Errorf("%s: want %d elements, got %d (-want +got):\n%.3000s", path, len(want), len(got),
			cmp.Diff(formatAs(want, want), formatAs(want, got)))
	}
	for i := range want {
		problems = append(problems, match(path+"."+strconv.Itoa(i), want[i], got[i]))
	}
	return errors.Join(problems...)
}

// formatAs writes each element as the first pattern that it matches, so that a difference shows only the others.
func formatAs(patterns, elements []Value) []string {
	texts := make([]string, len(elements))
	for i, element := range elements {
		if j := slices.IndexFunc(patterns, func(pattern Value) bool { return Match(pattern, element) == nil }); j >= 0 {
			element = patterns[j]
		}
		texts[i] = Format(element)
	}
	return texts
}

func matchText(want string, actual Value) (bool, error) {
	text, isText := actual.(string)
	number, isNumber := actual.(float64)
	switch matcher, argument, _ := strings.Cut(want, " "); matcher {
	case "@any":
		return actual != absent{}, nil
	case "@absent":
		return actual == absent{}, nil
	case "@null":
		return actual == nil || argument == "or absent" && actual == absent{}, nil
	case "@string", "@number", "@bool", "@array", "@object":
		return "@"+kind(actual) == matcher, nil
	case "@uuid":
		return uuid.Validate(text) == nil, nil
	case "@time":
		_, err := time.Parse(time.RFC3339, text)
		return err == nil, nil
	case "@contains":
		return isText && strings.Contains(text, argument), nil
	case "@matches":
		matched, err := regexp.MatchString(argument, text)
		return isText && matched, err
	case "@length":
		count, err := strconv.Atoi(argument)
		return length(actual) == count, err
	case "@>", "@<":
		bound, err := strconv.ParseFloat(argument, 64)
		return isNumber && (matcher == "@>" && number > bound || matcher == "@<" && number < bound), err
	}
	return isText && text == want, nil
}

func kind(value Value) string {
	switch value.(type) {
	case string:
		return "string"
	case float64:
		return "number"
	case bool:
		return "bool"
	case []Value:
		return "array"
	case map[string]Value:
		return "object"
	}
	return "null"
}

func length(value Value) int {
	switch v := value.(type) {
	case string:
		return utf8.RuneCountInString(v)
	case []Value:
		return len(v)
	case map[string]Value:
		return len(v)
	}
	return -1
}

// At follows a dotted path of keys and indexes, such as "items.0.id".
func At(value Value, path string) (Value, error) {
	for key := range strings.SplitSeq(path, ".") {
		found := false
		switch container := value.(type) {
		case map[string]Value:
			value, found = container[key]
		case []Value:
			if index, err := strconv.Atoi(key); err == nil && index >= 0 && index < len(container) {
				value, found = container[index], true
			}
		}
		if !found {
			return nil, fmt.Errorf("the JSON has nothing at %q: %q is missing", path, key)
		}
	}
	return value, nil
}

// Format writes a value on one line.
func Format(value Value) string {
	if value == (absent{}) {
		return "no such key"
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // what was decoded from JSON can be encoded
	return strings.TrimSpace(text.String())
}
