// Package secret is the secret-scan filter, and the redaction of what it finds.
//
// One pass over the text picks out the patterns whose keywords occur. Only those
// are compiled and run, so the cost hardly depends on how many there are.
package secret

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
)

//go:embed secrets.toml
var builtIn []byte

// lowSignalScore is what a generic pattern is worth in minified or vendored code.
const lowSignalScore = 1.0

type file struct {
	Patterns []entry `toml:"patterns" rule:"required"`
}

type entry struct {
	filter.Finding
	Regex string `toml:"regex" rule:"required"`
	// Keywords are worked out from Regex when absent.
	Keywords []string `toml:"keywords"`
}

// Scanner is the filter. It is safe for concurrent use.
type Scanner struct {
	corpus func() *corpus
}

// corpus is a list of patterns with the index of their keywords.
type corpus struct {
	patterns []func() *pattern // each compiles on first use
	index    index
	gates    map[int]func(text string) bool // see gateFor
	// borrowedFrom is the position of the first of gitleaks' rules, which come last.
	borrowedFrom int
}

func (c *corpus) add(keywords []string, compile func() *pattern) {
	c.index.add(len(c.patterns), keywords)
	c.patterns = append(c.patterns, sync.OnceValue(compile))
}

// candidates returns the positions of the patterns that are worth running on text.
func (c *corpus) candidates(text string) []int {
	return slices.DeleteFunc(c.index.candidates(text), func(i int) bool { return c.gates[i] != nil && !c.gates[i](text) })
}

var builtInCorpus = sync.OnceValue(func() *corpus {
	c := new(corpus)
	for _, e := range rulefile.BuiltIn[file](builtIn).Patterns {
		c.add(e.Keywords, e.compile)
	}
	c.borrowedFrom = len(c.patterns)
	addGitleaks(c)
	return c
})

// Load reads secrets.toml, which replaces every built-in pattern. A regex that
// does not parse is reported and left out; the others work.
func Load(files rulefile.Loader) Scanner {
	user, ok := rulefile.Override[file](files, "secrets.toml")
	if !ok {
		go builtInCorpus() // while the other filters load: it takes as long as all of them
		return Scanner{builtInCorpus}
	}
	c := new(corpus)
	for i, e := range user.Rules.Patterns {
		keywords, err := keywordsOf(e.Regex)
		if err != nil {
			files.Warnf("%s: pattern %q is ignored: %v", user.Where("patterns", i), e.ID, err)
			continue
		}
		if e.Keywords != nil {
			keywords = e.Keywords
		}
		c.add(keywords, e.compile)
	}
	c.borrowedFrom = len(c.patterns)
	return Scanner{func() *corpus { return c }}
}

// Evaluate returns the highest-scoring pattern with a match that is not
// harmless, and of equals the last.
func (s Scanner) Evaluate(ctx *call.Context) filter.Result {
	c, text, lowSignal := s.corpus(), scannedText(ctx), isLowSignal(&ctx.Call)
	var best filter.Result
	for _, i := range c.candidates(text) {
		if i >= c.borrowedFrom && best.Score > lowSignalScore {
			break // ours take precedence, and all of gitleaks' score the same
		}
		p := c.patterns[i]()
		result := p.Result()
		if lowSignal && (strings.HasPrefix(p.ID, "generic-") || strings.HasSuffix(p.ID, "-generic")) {
			result.Score, result.Severity = lowSignalScore, filter.Notice
		}
		if !best.Outranks(result) && p.findsSecret(text) {
			best = result
		}
	}
	return best
}

// scannedText leaves out the command lines of the caller and its parent. They
// are attached for attribution, and would make one secret score on every call.
func scannedText(ctx *call.Context) string {
	text := string(ctx.Arguments.JSON("process_args", "parent_process_args"))
	switch c := &ctx.Call; c.Type {
	case call.ShellExec, call.ProcessSpawn:
		return text + " " + c.Detail()
	case call.HTTPRequest:
		return text + " " + c.URL
	case call.NetConnect:
		return text + " " + c.Address
	case call.DNSQuery:
		return text + " " + c.Domain
	}
	return text
}

func isLowSignal(c *call.Call) bool {
	path, _ := c.PrimaryPath()
	path = strings.ToLower(path)
	return strings.HasPrefix(path, "node_modules/") || strings.Contains(path, "/node_modules/") ||
		filter.EndsWithAny(path, ".min.js", ".min.mjs", ".min.css", ".map")
}
