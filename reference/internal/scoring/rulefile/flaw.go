package rulefile

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"grith-conformance/internal/typo"
)

// Flaw is a value that decodes, but cannot do what its author meant.
type Flaw struct {
	// At names the entry or key, as in "patterns[2]" or "egress.mode".
	At    string
	Cause string
	Harm  Harm
}

// Harm says how much a flaw costs.
type Harm uint8

// The kinds of harm.
const (
	// Slight leaves the rule working.
	Slight Harm = iota
	// SpoilsRule means that the rule, or a part of it, can never match.
	SpoilsRule
	// SpoilsFile means that the whole file is passed over.
	SpoilsFile
)

// Unless returns a flaw unless value is one of choices. noun says what kind of thing they are.
func (h Harm) Unless(at, noun, value string, choices []string) []Flaw {
	if slices.Contains(choices, value) {
		return nil
	}
	return []Flaw{{at, fmt.Sprintf("unknown %s %q: %s", noun, value, typo.Suggest(value, choices)), h}}
}

// Regex returns a flaw if the regex of the pattern id does not parse.
func Regex(at, id, regex string) []Flaw {
	if _, err := syntax.Parse(regex, syntax.Perl); err != nil {
		return []Flaw{{at, fmt.Sprintf("pattern %q is ignored: %v", id, err), SpoilsRule}}
	}
	return nil
}

// Domains returns a flaw for each entry of a list that no host can equal.
func Domains(at string, domains []string) (flaws []Flaw) {
	for i, entry := range domains {
		name := strings.TrimPrefix(strings.TrimSpace(entry), "*.")
		host := name
		if _, rest, isURL := strings.Cut(host, "://"); isURL {
			host = rest
		}
		if !strings.HasPrefix(host, "unix:") {
			host, _, _ = strings.Cut(host, "/")
		}
		switch at := fmt.Sprintf("%s[%d]", at, i); {
		case host != name:
			flaws = append(flaws, Flaw{at, fmt.Sprintf("%q is no host's name: did you mean %q?", entry, host), SpoilsRule})
		case strings.Contains(name, "*"):
			flaws = append(flaws, Flaw{at, fmt.Sprintf(`%q never matches: the only wildcard is a leading "*."`, entry), SpoilsRule})
		}
	}
	return flaws
}
