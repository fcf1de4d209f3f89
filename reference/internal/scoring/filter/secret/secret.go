// Package secret is the secret-scan filter, and the redaction of what it finds.
//
// One pass over the text picks out the patterns whose keywords occur. Only those
// are compiled and run, so the cost hardly depends on how many there are.
package secret

import (
	"slices"
	"strings"
	"sync"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
)

// Scanner is the filter. It is safe for concurrent use.
type Scanner struct {
	corpus func() *corpus
}

// corpus is a list of patterns with the index of their keywords.
type corpus struct {
	patterns []func() *pattern // each compiles on first use
	index    index
	gates    map[int]func(text string) bool // see gateFor
	// fallbackFrom is the position of the first fallback pattern. They come last.
	fallbackFrom int
}

func newCorpus(rules file) *corpus {
	c := &corpus{gates: map[int]func(string) bool{}}
	for _, e := range rules.Patterns {
		c.add(e.Regex, e.Keywords, e.compile)
	}
	c.fallbackFrom = len(c.patterns)
	rules.Fallback.addTo(c)
	return c
}

func (c *corpus) add(regex string, keywords []string, compile func() *pattern) {
	if keywords == nil {
		keywords, _ = keywordsOf(regex) // Check has reported a broken one
	}
	c.index.add(len(c.patterns), keywords)
	c.patterns = append(c.patterns, sync.OnceValue(compile))
}

// candidates returns the positions of the patterns that are worth running on text.
func (c *corpus) candidates(text string) []int {
	return slices.DeleteFunc(c.index.candidates(text), func(i int) bool { return c.gates[i] != nil && !c.gates[i](text) })
}

var builtInCorpus = sync.OnceValue(func() *corpus {
	c := newCorpus(file{Patterns: ownPatterns()})
	addBorrowed(c)
	return c
})

// Load reads secrets.toml.
func Load(files rulefile.Loader) Scanner {
	scanner := Scanner{builtInCorpus}
	if rules, customised := RuleFile.Customised(files); customised {
		scanner.corpus = sync.OnceValue(func() *corpus { return newCorpus(rules) })
	}
	go scanner.corpus() // while the other filters load: it takes as long as all of them
	return scanner
}

// Evaluate returns the highest-scoring pattern with a match that is not
// harmless, and of equals the last.
func (s Scanner) Evaluate(ctx *call.Context) filter.Result {
	c, text := s.corpus(), scannedText(ctx)
	var best filter.Result
	for _, i := range c.candidates(text) {
		lowScore := limit("low_signal_score")
		if i >= c.fallbackFrom && best.Score > lowScore {
			break
		}
		p := c.patterns[i]()
		result := p.Result()
		if (strings.HasPrefix(p.ID, "generic-") || strings.HasSuffix(p.ID, "-generic")) && isLowSignal(&ctx.Call) {
			result.Score, result.Severity = lowScore, filter.Notice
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
	path = "/" + strings.ToLower(path)
	return filter.ContainsAny(path, lowSignal("anywhere")...) || filter.EndsWithAny(path, lowSignal("end")...)
}
