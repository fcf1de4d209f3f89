// Package typo guesses what a misspelt word was meant to be.
package typo

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest says which of some words the given one was meant to be, or lists them all.
func Suggest[Word ~string](given Word, words []Word) string {
	const longestTypo = 64
	value := string(given)
	var choices, meant []string
	for _, word := range words {
		choices = append(choices, string(word))
	}
	for _, word := range strings.FieldsFunc(value[:min(len(value), longestTypo)], func(r rune) bool { return r == ',' || r == ' ' || r == '|' }) {
		distance := func(choice string) int {
			return levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(choice))
		}
		if nearest := slices.MinFunc(choices, func(a, b string) int { return distance(a) - distance(b) }); distance(nearest) <= min(2, len(word)/2) {
			meant = append(meant, nearest)
		}
	}
	if meant == nil {
		return `the choices are "` + strings.Join(choices, `", "`) + `"`
	}
	return `did you mean "` + strings.Join(meant, `", "`) + `"?`
}
