// Package dlp is filter 11, dlp-gate: it finds credentials in calls that can send them off the machine, and masks the
// same credentials in text that is kept or shown.
package dlp

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
)

type pattern struct {
	rule
	compiled func() (*regexp.Regexp, error)
}

// in returns the pattern's expression, or nil if it cannot match a text whose lower case is lowered.
func (p pattern) in(lowered string) *regexp.Regexp {
	if !strings.Contains(lowered, p.Keyword) {
		return nil
	}
	expression, _ := p.compiled() // Check has reported a user's broken pattern, which is nil here
	return expression
}

// Gate is the filter.
type Gate struct {
	// Enabled says whether the gate is to score calls. It redacts either way.
	Enabled  bool
	policy   string
	patterns []pattern
}

// Load reads dlp.toml.
func Load(files rulefile.Loader) *Gate {
	rules, customised := RuleFile.Customised(files)
	if !customised {
		rules = shipped()
	}
	settings := rules.DLP
	gate := &Gate{Enabled: settings.Enabled, policy: settings.Policy}
	for _, r := range settings.Patterns {
		r.Keyword = strings.ToLower(r.Keyword)
		gate.patterns = append(gate.patterns, pattern{r, sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(r.Regex) })})
	}
	return gate
}

// Evaluate reports the first pattern of the list that occurs in the call.
func (g *Gate) Evaluate(ctx *call.Context) filter.Result {
	if !ctx.Call.IsOutbound() && !ctx.Call.IsCommand() {
		return filter.Result{}
	}
	text := ctx.Payload()
	lowered := strings.ToLower(text)
	for _, p := range g.patterns {
		if expression := p.in(lowered); expression != nil && expression.MatchString(text) {
			finding := policies()[slices.IndexFunc(policies(), func(row policy) bool { return row.Name == g.policy })].Finding
			finding.ID = "dlp-" + p.ID
			result := finding.Result("label", p.Label, "id", p.ID)
			result.Metadata = map[string]any{"dlp_detected": true, "dlp_pattern_id": p.ID, "dlp_label": p.Label}
			return result
		}
	}
	return filter.Result{}
}

// Redact replaces every credential in text with [REDACTED:label].
func (g *Gate) Redact(text string) string {
	lowered := strings.ToLower(text)
	for _, p := range g.patterns {
		if expression := p.in(lowered); expression != nil {
			text = expression.ReplaceAllLiteralString(text, "[REDACTED:"+p.Label+"]")
		}
	}
	return text
}
