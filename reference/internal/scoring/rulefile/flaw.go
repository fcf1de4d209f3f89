package rulefile

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
)

// Flaw is a value that decodes, but cannot do what its author meant.
type Flaw struct {
	// At names the entry or key, as in "patterns[2]" or "egress.mode".
	At    string
	Cause string
	// unsound means that the file cannot be used at all.
	unsound bool
}

// Unsound marks flaws for which the whole file is passed over.
func Unsound(flaws []Flaw) []Flaw {
	for i := range flaws {
		flaws[i].unsound = true
	}
	return flaws
}

// OneOf returns a flaw if value is none of choices.
func OneOf(at, value string, choices []string) []Flaw {
	if slices.Contains(choices, value) {
		return nil
	}
	return []Flaw{{At: at, Cause: fmt.Sprintf("unknown value %q, expected one of %s", value, strings.Join(choices, ", "))}}
}

// Regex returns a flaw if the regex of the pattern id does not parse.
func Regex(at, id, regex string) []Flaw {
	if _, err := syntax.Parse(regex, syntax.Perl); err != nil {
		return []Flaw{{At: at, Cause: fmt.Sprintf("pattern %q is ignored: %v", id, err)}}
	}
	return nil
}
