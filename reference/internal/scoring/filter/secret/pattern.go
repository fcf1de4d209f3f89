package secret

import (
	"regexp"

	"grith-conformance/reference/internal/scoring/filter"
)

// maxMatches is how many harmless matches of one pattern a text may hold before
// it counts as a find. Each search may read to the end of the text, so without a
// bound the work could grow with the square of its length.
func maxMatches() int { return int(limit("most_excused_matches")) }

// pattern is a compiled entry of secrets.toml.
type pattern struct {
	filter.Finding
	regex *regexp.Regexp // nil if it is broken
	// secretOf returns the secret within a match, which is given as by
	// FindStringSubmatchIndex, or false to dismiss the match.
	secretOf func(text string, match []int) (span, bool)
}

// span is the bytes text[start:end].
type span struct{ start, end int }

func (e entry) compile() *pattern {
	regex, _ := regexp.Compile(e.Regex) // Check has reported a broken one
	return &pattern{e.Finding, regex, func(_ string, match []int) (span, bool) {
		group := max(regex.SubexpIndex("secret"), 0)
		if match[2*group] < 0 {
			return span{match[0], match[1]}, true
		}
		return span{match[2*group], match[2*group+1]}, true
	}}
}

// matches returns up to one more than maxMatches.
func (p *pattern) matches(text string) [][]int {
	if p.regex == nil {
		return nil
	}
	return p.regex.FindAllStringSubmatchIndex(text, maxMatches()+1)
}

func (p *pattern) findsSecret(text string) bool {
	matches := p.matches(text)
	var around token
	for _, match := range matches {
		if secret, ok := p.secretOf(text, match); ok && !around.excuses(text, secret) {
			return true
		}
	}
	return len(matches) > maxMatches()
}
