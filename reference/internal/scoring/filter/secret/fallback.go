package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"grith-conformance/reference/internal/scoring/filter"
)

const (
	// nameLead opens many rules. It matches the start of a variable's name, and
	// makes a search some twenty times slower without changing what is found, so
	// it is removed, and a match is widened by hand before allowances see it.
	nameLead      = `[\w.-]{0,50}?`
	nameLeadBytes = 50
	nameBytes     = base64URL + "."
)

// fallback is a second set of patterns, which count only when the first set finds nothing of weight. They share one
// finding, and weed out false matches as gitleaks does. The built-in ones are gitleaks' own.
type fallback struct {
	Score    float64           `toml:"score" rule:"required"`
	Severity filter.Severity   `toml:"severity" rule:"required"`
	Message  string            `toml:"message" rule:"required"`
	Allow    []allowance       `toml:"allow,inline,omitempty"` // for every pattern
	Patterns []fallbackPattern `toml:"patterns,inline,multiline"`
}

type fallbackPattern struct {
	ID          string      `toml:"id" rule:"required"`
	Regex       string      `toml:"regex" rule:"required"`
	Keywords    []string    `toml:"keywords,omitempty"`
	SecretGroup int         `toml:"secret_group,omitempty"`
	Entropy     float64     `toml:"entropy,omitempty"`
	Allow       []allowance `toml:"allow,omitempty"`
}

// allowance lists what a pattern matches but is known not to be a secret.
type allowance struct {
	// WholeMatch tries Regexes on the whole match, not on the secret within it.
	WholeMatch bool     `toml:"whole_match,omitempty"`
	Regexes    []string `toml:"regexes,omitempty"`
	Stopwords  []string `toml:"stopwords,omitempty"`
}

// allows is a list of allowances, compiled when first needed.
type allows []func() func(secret, match string) bool

func lazily(allowances []allowance) (compiled allows) {
	for _, a := range allowances {
		compiled = append(compiled, sync.OnceValue(a.compile))
	}
	return compiled
}

func (f *fallback) addTo(c *corpus) {
	compile := f.compiler()
	for _, p := range f.Patterns {
		// A gate is sound only for the regex that it was written for.
		if gate := gateFor(p.ID, p.Keywords); gate != nil && isBorrowed(p) {
			c.gates[len(c.patterns)] = gate
		}
		c.add(p.Regex, p.Keywords, func() *pattern { return compile(p) })
	}
}

// compiler returns a function that compiles a pattern with the finding and the allowances that all of them share.
func (f *fallback) compiler() func(fallbackPattern) *pattern {
	common := lazily(f.Allow)
	return func(p fallbackPattern) *pattern {
		finding := filter.Finding{ID: p.ID, Score: f.Score, Severity: f.Severity, Message: filter.Fill(f.Message, "id", p.ID)}
		return p.compile(finding, slices.Concat(common, lazily(p.Allow)))
	}
}

func (p fallbackPattern) compile(finding filter.Finding, allowances allows) *pattern {
	regex, _ := regexp.Compile(withoutNameLead(p.Regex)) // Check has reported a broken one
	return &pattern{finding, regex, func(text string, match []int) (span, bool) {
		at := p.secretIn(match)
		secret, lead := text[at.start:at.end], text[max(match[0]-nameLeadBytes, 0):match[0]]
		named := lead[len(strings.TrimRight(lead, nameBytes)):] + text[match[0]:match[1]]
		return at, (p.Entropy == 0 || filter.Entropy(secret) > p.Entropy) &&
			!slices.ContainsFunc(allowances, func(allows func() func(secret, match string) bool) bool { return allows()(secret, named) })
	}}
}

func withoutNameLead(regex string) string {
	for _, opening := range [...]string{"", "(?i)", "(?i:"} {
		if rest, ok := strings.CutPrefix(regex, opening+nameLead); ok {
			regex = opening + rest
		}
	}
	return regex
}

// secretIn returns the group that the pattern names, or else the first that is not empty.
func (p fallbackPattern) secretIn(match []int) span {
	for group := max(p.SecretGroup, 1); group < len(match)/2; group++ {
		if at := (span{match[2*group], match[2*group+1]}); at.end > at.start {
			return at
		}
	}
	return span{match[0], match[1]}
}

func (a allowance) compile() func(secret, match string) bool {
	var regexes []*regexp.Regexp
	for _, text := range a.Regexes {
		if regex, err := regexp.Compile(text); err == nil {
			regexes = append(regexes, regex)
		}
	}
	return func(secret, match string) bool {
		if !a.WholeMatch {
			match = secret
		}
		return filter.ContainsAny(strings.ToLower(secret), a.Stopwords...) ||
			slices.ContainsFunc(regexes, func(regex *regexp.Regexp) bool { return regex.MatchString(match) })
	}
}
