package filter

import (
	"math"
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

// Tidy returns the entries of a rule file's list trimmed and in lower case, less those that are empty. grith's own
// files pad some with spaces.
func Tidy(entries []string) (tidied []string) {
	for _, entry := range entries {
		if entry = strings.TrimSpace(entry); entry != "" {
			tidied = append(tidied, strings.ToLower(entry))
		}
	}
	return tidied
}

// Entropy returns the Shannon entropy of text, in bits a byte.
func Entropy(text string) float64 {
	var counts [256]int32
	for i := range len(text) {
		counts[text[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
