package secret

import (
	"regexp"

	"grith-conformance/reference/internal/scoring/filter"
)

// maxMatches is how many harmless matches of one pattern a text may hold before
// it counts as a find. Each search may read to the end of the text, so without a
// bound the work could grow with the square of its length.
const maxMatches = 1000

// pattern is a compiled entry of secrets.toml or rule of gitleaks.
type pattern struct {
	filter.Finding
	regex *regexp.Regexp
	// secretOf returns the secret within a match, which is given as by
	// FindStringSubmatchIndex, or false to dismiss the match.
	secretOf func(text string, match []int) (span, bool)
}

// span is the bytes text[start:end].
type span struct{ start, end int }

// compile needs a regex that is known to parse.
func (e entry) compile() *pattern {
	regex := regexp.MustCompile(e.Regex)
	group := max(regex.SubexpIndex("secret"), 0)
	return &pattern{e.Finding, regex, func(_ string, match []int) (span, bool) {
		if match[2*group] < 0 {
			return span{match[0], match[1]}, true
		}
		return span{match[2*group], match[2*group+1]}, true
	}}
}

func (p *pattern) findsSecret(text string) bool {
	matches := p.regex.FindAllStringSubmatchIndex(text, maxMatches+1)
	var around token
	for _, match := range matches {
		if secret, ok := p.secretOf(text, match); ok && !around.excuses(text, secret) {
			return true
		}
	}
	return len(matches) > maxMatches
}
