package secret

import (
	"fmt"
	"slices"

	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/spec/tables"
)

// RuleFile is secrets.toml.
var RuleFile = rulefile.Kind[file]{Name: "secrets.toml", BuiltIn: builtIn}

type file struct {
	Patterns []entry  `toml:"patterns" rule:"required"`
	Fallback fallback `toml:"fallback,omitempty"`
}

type entry struct {
	filter.Finding
	Regex string `toml:"regex" rule:"required"`
	// Keywords are worked out from Regex when absent.
	Keywords []string `toml:"keywords,omitempty"`
}

var (
	ownPatterns = tables.Rows[entry]("secret-patterns")
	limit       = tables.Numbers("secret-limits")
	excuses     = tables.Groups("secret-excuses", "marks", "text")
	lowSignal   = tables.Groups("secret-low-signal-paths", "position", "text")
)

// builtIn leaves out the keywords, which would silently hold back a regex that someone edits in an export.
func builtIn() file {
	patterns := slices.Clone(ownPatterns())
	for i := range patterns {
		patterns[i].Keywords = nil
	}
	return file{patterns, borrowed()}
}

// Check finds the regexes that do not parse. Each is left out, and the others work.
func (f *file) Check() (flaws []rulefile.Flaw) {
	for i, e := range f.Patterns {
		flaws = append(flaws, rulefile.Regex(fmt.Sprintf("patterns[%d]", i), e.ID, e.Regex)...)
	}
	for i, p := range f.Fallback.Patterns {
		flaws = append(flaws, rulefile.Regex(fmt.Sprintf("fallback.patterns[%d]", i), p.ID, p.Regex)...)
	}
	return flaws
}
