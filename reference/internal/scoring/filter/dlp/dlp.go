// Package dlp is filter 11, dlp-gate: it finds credentials in calls that can send them off the machine, and masks the
// same credentials in text that is kept or shown.
package dlp

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
)

//go:embed dlp.toml
var builtIn []byte

type ruleFile struct {
	DLP struct {
		Enabled  bool   `toml:"enabled"`
		Policy   policy `toml:"policy"`
		Patterns []rule `toml:"patterns"`
	} `toml:"dlp" rule:"required"`
}

// SetDefaults gives a user's file the shipped settings. Load adds the shipped patterns if it has none of its own.
func (f *ruleFile) SetDefaults() {
	*f = rulefile.BuiltIn[ruleFile](builtIn)
	f.DLP.Patterns = nil
}

type rule struct {
	ID      string `toml:"id" rule:"required"`
	Label   string `toml:"label" rule:"required"`
	Regex   string `toml:"regex" rule:"required"`
	Keyword string `toml:"keyword"`
}

// policy is what a find scores.
type policy struct {
	score    float64
	severity filter.Severity
}

func (p *policy) UnmarshalText(name []byte) error {
	switch string(name) {
	case "redact_and_allow":
		*p = policy{1, filter.Warning}
	case "queue_for_review":
		*p = policy{5, filter.Error}
	case "deny":
		*p = policy{9, filter.Critical}
	default:
		return fmt.Errorf("unknown policy %q, expected redact_and_allow, queue_for_review or deny", name)
	}
	return nil
}

type pattern struct {
	rule
	compiled func() (*regexp.Regexp, error)
}

// in returns the pattern's expression, or nil if it cannot match a text whose lower case is lowered.
func (p pattern) in(lowered string) *regexp.Regexp {
	if !strings.Contains(lowered, p.Keyword) {
		return nil
	}
	expression, _ := p.compiled() // Load has reported a user's broken pattern, which is nil here
	return expression
}

// Gate is the filter.
type Gate struct {
	// Enabled says whether the gate is to score calls. It redacts either way.
	Enabled  bool
	policy   policy
	patterns []pattern
}

// Load reads dlp.toml, and reports each of the user's patterns that does not compile.
func Load(files rulefile.Loader) *Gate {
	file, custom := rulefile.Override[ruleFile](files, "dlp.toml")
	if !custom {
		file.Rules = rulefile.BuiltIn[ruleFile](builtIn)
	}
	settings := file.Rules.DLP
	if len(settings.Patterns) == 0 {
		settings.Patterns, custom = rulefile.BuiltIn[ruleFile](builtIn).DLP.Patterns, false
	}
	gate := &Gate{Enabled: settings.Enabled, policy: settings.Policy}
	for i, r := range settings.Patterns {
		r.Keyword = strings.ToLower(r.Keyword)
		p := pattern{r, sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(r.Regex) })}
		gate.patterns = append(gate.patterns, p)
		if !custom {
			continue
		}
		if _, err := p.compiled(); err != nil {
			files.Warnf("%s: pattern %q is ignored: %v", file.Where("dlp.patterns", i), r.ID, err)
		}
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
			result := filter.Match("dlp-"+p.ID, g.policy.score, g.policy.severity,
				"Secret detected in outbound arguments ["+p.Label+"]: "+p.ID)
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
