package secret

import (
	"slices"
	"strings"
)

// Redact is Scanner.Redact with the built-in patterns.
func Redact(text string) string { return Scanner{builtInCorpus}.Redact(text) }

// Redact replaces each secret in text with [REDACTED:<pattern id>]. It also
// removes matches that the filter would excuse, such as a JWT: a record is kept
// for long, and hiding too much costs little.
func (s Scanner) Redact(text string) string {
	type find struct {
		span
		id string
	}
	var finds []find
	c := s.corpus()
	for _, i := range c.candidates(text) {
		p := c.patterns[i]()
		matches := p.matches(text)
		for _, match := range matches {
			if at, ok := p.secretOf(text, match); ok && at.end > at.start {
				finds = append(finds, find{at, p.ID})
			}
		}
		if len(matches) > maxMatches() { // the rest was not searched
			finds = append(finds, find{span{matches[maxMatches()][0], len(text)}, p.ID})
		}
	}
	if finds == nil {
		return text
	}
	slices.SortStableFunc(finds, func(a, b find) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, f := range finds {
		if f.start >= done {
			out.WriteString(text[done:f.start] + "[REDACTED:" + f.id + "]")
		}
		done = max(done, f.end)
	}
	return out.String() + text[done:]
}
