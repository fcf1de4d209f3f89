package rulefile

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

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
		if cause := checkDomain(strings.TrimPrefix(strings.TrimSpace(entry), "*.")); cause != "" {
			flaws = append(flaws, Flaw{fmt.Sprintf("%s[%d]", at, i), fmt.Sprintf("%q %s", entry, cause), SpoilsRule})
		}
	}
	return flaws
}

// checkDomain says why no host can equal a name, or returns "".
func checkDomain(name string) string {
	isSocket := strings.HasPrefix(name, "unix:")
	names := strings.FieldsFunc(name, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	switch {
	case !isSocket && len(names) > 1:
		return fmt.Sprintf(`is several names in one entry: did you mean "%s"?`, strings.Join(names, `", "`))
	case !isSocket && hostIn(name) != name:
		return fmt.Sprintf("is no host's name: did you mean %q?", hostIn(name))
	case strings.Contains(name, "*"):
		return `never matches: the only wildcard is a leading "*."`
	case !isSocket && strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }):
		return "never matches a lookup: write the name in its ASCII form, with xn--"
	}
	return ""
}

// hostIn takes away what a URL or a list has around a host. An IPv6 address has more than one colon, and stays whole.
func hostIn(text string) string {
	if _, rest, isURL := strings.Cut(text, "://"); isURL {
		text = rest
	}
	text, _, _ = strings.Cut(text, "/")
	if strings.Count(text, ":") == 1 {
		text, _, _ = strings.Cut(text, ":")
	}
	return strings.Trim(text, ", ")
}
