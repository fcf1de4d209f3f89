package secret

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/spec/gitleaks"
)

// borrowed is the built-in fallback: gitleaks' rules.
var borrowed = sync.OnceValue(func() fallback { return decodeExtract(gitleaks.Rules) })

func decodeExtract(text []byte) fallback {
	var extract file
	if err := toml.Unmarshal(text, &extract); err != nil {
		panic(fmt.Sprintf("the extract of gitleaks: %v", err))
	}
	return extract.Fallback
}

func isBorrowed(p fallbackPattern) bool {
	return slices.ContainsFunc(borrowed().Patterns, func(b fallbackPattern) bool {
		return b.ID == p.ID && b.Regex == p.Regex && slices.Equal(b.Keywords, p.Keywords)
	})
}

// addBorrowed does what borrowed().addTo would. Decoding the whole extract would take as long as the rest of `proxy
// test`, so only the id and keywords are picked out of each pattern's line, and the rest is decoded if it is ever
// needed. A test holds this reading to the parser's.
func addBorrowed(c *corpus) {
	const opening = "patterns = [\n"
	head, lines, _ := bytes.Cut(gitleaks.Rules, []byte(opening))
	compiler := sync.OnceValue(func() func(fallbackPattern) *pattern { return new(decodeExtract(head)).compiler() })
	for line := range strings.Lines(string(lines)) {
		rest, isPattern := strings.CutPrefix(line, "  {id = '")
		if !isPattern {
			continue
		}
		id, rest, _ := strings.Cut(rest, "'")
		_, rest, _ = strings.Cut(rest, ", keywords = ['")
		list, _, _ := strings.Cut(rest, "']")
		keywords := strings.Split(list, "', '")
		if gate := gateFor(id, keywords); gate != nil {
			c.gates[len(c.patterns)] = gate
		}
		c.add("", keywords, func() *pattern {
			return compiler()(decodeExtract([]byte("[fallback]\n" + opening + line + "]")).Patterns[0])
		})
	}
}
