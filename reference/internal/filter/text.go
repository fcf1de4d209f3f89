package filter

import (
	"slices"
	"strings"
)

// ContainsAny reports whether text holds one of parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// StartsWithAny reports whether text starts with one of prefixes.
func StartsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// EndsWithAny reports whether text ends with one of suffixes.
func EndsWithAny(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// OneOf reports whether text equals one of choices.
func OneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }
