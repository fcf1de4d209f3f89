// Package typo guesses what a misspelt word was meant to be.
package typo

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest says which of choices a value was meant to be, or lists them all.
func Suggest(value string, choices []string) string {
	const longestTypo = 64
	var meant []string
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
