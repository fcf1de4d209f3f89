package dlp

import (
	"fmt"
	"slices"

	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/spec/tables"
)

// RuleFile is dlp.toml.
var RuleFile = rulefile.Kind[file]{Name: "dlp.toml", BuiltIn: builtIn}

type file struct {
	DLP settings `toml:"dlp" rule:"required"`
}

type settings struct {
	Enabled  bool   `toml:"enabled"`
	Policy   string `toml:"policy"`
	Patterns []rule `toml:"patterns"`
}

type rule struct {
	ID      string `toml:"id" rule:"required"`
	Label   string `toml:"label" rule:"required"`
	Regex   string `toml:"regex" rule:"required"`
	Keyword string `toml:"keyword,omitempty"`
}

// policy is what a find reports.
type policy struct {
	Name string `toml:"policy"`
	filter.Finding
}

var (
	policies        = tables.Rows[policy]("dlp-policies")
	builtInPatterns = tables.Rows[rule]("dlp-patterns")
)

func shipped() file {
	return file{settings{Enabled: true, Policy: "queue_for_review", Patterns: slices.Clone(builtInPatterns())}}
}

// builtIn leaves out the keywords, which would silently hold back a regex that someone edits in an export.
func builtIn() file {
	f := shipped()
	for i := range f.DLP.Patterns {
		f.DLP.Patterns[i].Keyword = ""
	}
	return f
}

// SetDefaults gives a user's file the shipped settings.
func (f *file) SetDefaults() {
	*f = builtIn()
	f.DLP.Patterns = nil
}

// Complete gives the shipped patterns to a file that has none of its own.
func (f *file) Complete() {
	if len(f.DLP.Patterns) == 0 {
		f.DLP.Patterns = builtIn().DLP.Patterns
	}
}

// Check refuses a policy that does not exist, and finds the regexes that do not parse.
func (f *file) Check() []rulefile.Flaw {
	var names []string
	for _, p := range policies() {
		names = append(names, p.Name)
	}
	flaws := rulefile.SpoilsFile.Unless("dlp.policy", "policy", f.DLP.Policy, names)
	for i, r := range f.DLP.Patterns {
		flaws = append(flaws, rulefile.Regex(fmt.Sprintf("dlp.patterns[%d]", i), r.ID, r.Regex)...)
	}
	return flaws
}
