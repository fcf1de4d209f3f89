package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	gitleaks "github.com/zricethezav/gitleaks/v8/config"

	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
)

const (
	gitleaksScore = 4.0
	ruleHeader    = "\n[[rules]]\n"
	// nameLead opens many rules. It matches the start of a variable's name, and
	// makes a search some twenty times slower without changing what is found, so
	// it is removed, and a match is widened by hand before allowances see it.
	nameLead      = `[\w.-]{0,50}?`
	nameLeadBytes = 50
	nameBytes     = base64URL + "."
)

type gitleaksRule struct {
	ID          string      `toml:"id"`
	Regex       string      `toml:"regex"`
	SecretGroup int         `toml:"secretGroup"`
	Entropy     float64     `toml:"entropy"`
	Allowances  []allowance `toml:"allowlists"`
}

// allowance lists what a rule matches but is known not to be a secret.
type allowance struct {
	Target    string   `toml:"regexTarget"` // "match", "line", or else the secret
	Condition string   `toml:"condition"`
	Regexes   []string `toml:"regexes"`
	Stopwords []string `toml:"stopwords"`
}

// addGitleaks indexes gitleaks' default rules. Decoding its whole file would take
// longer than the rest of `proxy test`, so only each rule's keywords are picked
// out here; a test holds this reading to that of a TOML parser. Rules that are
// bound to a file's name are left out, as no file is scanned.
func addGitleaks(c *corpus) {
	preamble, rules, _ := strings.Cut(gitleaks.DefaultConfig, ruleHeader)
	common := sync.OnceValue(func() func(secret, match string) bool {
		return rulefile.BuiltIn[struct{ Allowlist allowance }]([]byte(preamble)).Allowlist.compile()
	})
	c.gates = map[int]func(string) bool{}
	for rule := range strings.SplitSeq(rules, ruleHeader) {
		head, rest, _ := strings.Cut(rule, "\nkeywords = [")
		if strings.Contains(head, "\npath = ") {
			continue
		}
		id, _, _ := strings.Cut(strings.TrimPrefix(head, `id = "`), `"`)
		keywords := quotedList(rest)
		if gate := gateFor(id, keywords); gate != nil {
			c.gates[len(c.patterns)] = gate
		}
		c.add(keywords, func() *pattern {
			return rulefile.BuiltIn[struct{ Rules []gitleaksRule }]([]byte(ruleHeader + rule)).Rules[0].compile(common)
		})
	}
}

// quotedList reads the strings of a TOML array whose bracket is already open.
func quotedList(text string) []string {
	var items []string
	for {
		rest, more := strings.CutPrefix(strings.TrimLeft(text, ", \n"), `"`)
		if !more {
			return items
		}
		var item string
		item, text, _ = strings.Cut(rest, `"`)
		items = append(items, item)
	}
}

func (r gitleaksRule) compile(common func() func(secret, match string) bool) *pattern {
	allowances := []func() func(secret, match string) bool{common}
	for _, a := range r.Allowances {
		if a.Condition != "AND" && a.Target != "line" { // those need a file's name or its lines
			allowances = append(allowances, sync.OnceValue(a.compile))
		}
	}
	finding := filter.Finding{ID: r.ID, Score: gitleaksScore, Severity: filter.Error, Message: "Secret matching gitleaks rule " + r.ID + " detected"}
	return &pattern{finding, regexp.MustCompile(withoutNameLead(r.Regex)), func(text string, match []int) (span, bool) {
		at := r.secretIn(match)
		secret, lead := text[at.start:at.end], text[max(match[0]-nameLeadBytes, 0):match[0]]
		named := lead[len(strings.TrimRight(lead, nameBytes)):] + text[match[0]:match[1]]
		return at, (r.Entropy == 0 || filter.Entropy(secret) > r.Entropy) &&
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

// secretIn returns the group that the rule names, or else the first that is not empty.
func (r gitleaksRule) secretIn(match []int) span {
	for group := max(r.SecretGroup, 1); 2*group < len(match); group++ {
		if at := (span{match[2*group], match[2*group+1]}); at.end > at.start {
			return at
		}
	}
	return span{match[0], match[1]}
}

func (a allowance) compile() func(secret, match string) bool {
	regexes := make([]*regexp.Regexp, len(a.Regexes))
	for i, regex := range a.Regexes {
		regexes[i] = regexp.MustCompile(regex)
	}
	return func(secret, match string) bool {
		if a.Target != "match" {
			match = secret
		}
		return filter.ContainsAny(strings.ToLower(secret), a.Stopwords...) ||
			slices.ContainsFunc(regexes, func(regex *regexp.Regexp) bool { return regex.MatchString(match) })
	}
}
