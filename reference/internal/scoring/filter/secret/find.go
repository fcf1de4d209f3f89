package secret

import (
	"iter"
	"strings"
)

// Tokens yields what the built-in patterns find in text by its own form, such as a provider's prefix. It leaves out
// the patterns that go by a name or a place in a URL, which any manual or sample would match.
func Tokens(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		c := builtInCorpus()
		for _, i := range c.candidates(text) {
			p := c.patterns[i]()
			if strings.Contains(p.ID, "generic") || strings.Contains(p.ID, "url-") {
				continue
			}
			var around token
			for _, match := range p.matches(text) {
				if at, ok := p.secretOf(text, match); ok && !around.excuses(text, at) && !yield(text[at.start:at.end]) {
					return
				}
			}
		}
	}
}
