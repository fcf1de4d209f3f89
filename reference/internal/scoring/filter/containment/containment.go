// Package containment is filter 16, session-containment: for a while after a sensitive read, it adds to the score of
// every call that could send something out.
package containment

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/history"
	"grith-conformance/reference/internal/scoring/rulefile"
)

const controlSocketScore = 2.0

//go:embed containment.toml
var builtIn []byte

type ruleFile struct {
	Containment Rules `toml:"containment" rule:"required"`
}

// SetDefaults gives a user's file the shipped values.
func (f *ruleFile) SetDefaults() {
	*f = rulefile.BuiltIn[ruleFile](builtIn)
	f.Containment.Sources = paths.Select(func(p paths.Place) bool { return p.Containment })
}

// Rules is the content of containment.toml.
type Rules struct {
	Enabled       bool     `toml:"enabled"`
	WindowSeconds uint32   `toml:"containment_window_seconds"`
	Sources       []string `toml:"sensitive_sources"`
	Tokens        []string `toml:"outbound_command_tokens"`
	NetworkScore  float64  `toml:"network_score"`
	ProcessScore  float64  `toml:"process_score"`
	ShellScore    float64  `toml:"shell_score"`
}

// Load reads containment.toml.
func Load(files rulefile.Loader) *Rules {
	file, ok := rulefile.Override[ruleFile](files, "containment.toml")
	if !ok {
		file.Rules.SetDefaults()
	}
	rules := file.Rules.Containment
	rules.Sources, rules.Tokens = tidy(rules.Sources), tidy(rules.Tokens)
	return &rules
}

// AddedSources is Load with only the sources that a user's file adds to the shipped ones. The supervisor skips reads
// that look harmless, and must not skip these.
func AddedSources(files rulefile.Loader) *Rules {
	rules, shipped := Load(files), Load(rulefile.Loader{})
	rules.Sources = slices.DeleteFunc(rules.Sources, func(source string) bool { return slices.Contains(shipped.Sources, source) })
	return rules
}

func tidy(entries []string) []string {
	for i, entry := range entries {
		entries[i] = strings.ToLower(strings.TrimSpace(entry))
	}
	return slices.DeleteFunc(entries, func(entry string) bool { return entry == "" })
}

// IsSource reports whether reading path opens the window.
func (r *Rules) IsSource(path string) bool {
	if len(r.Sources) == 0 {
		return false
	}
	path = strings.ToLower(path)
	name := path[strings.LastIndexByte(path, '/')+1:]
	stem, _, _ := strings.Cut(name, ".")
	return slices.ContainsFunc(r.Sources, func(source string) bool {
		switch {
		case !strings.Contains(path, source):
			return false
		case strings.Contains(source, "/"):
			return strings.HasSuffix("/"+path, "/"+strings.TrimPrefix(source, "/"))
		case source[0] == '.' && strings.HasPrefix(name, source):
			return true
		}
		return source == stem || strings.Contains("/"+path+"/", "/"+source+"/")
	})
}

func (r *Rules) hasToken(c *call.Call) bool {
	line := strings.ToLower(c.FullCommand())
	return slices.ContainsFunc(r.Tokens, func(token string) bool { return strings.Contains(line, token) })
}

// Window is the filter.
type Window struct {
	Rules *Rules
	Store *history.Store
}

// Evaluate opens the window on a trigger, and scores an outbound call while it is open.
func (w Window) Evaluate(ctx *call.Context) filter.Result {
	c := &ctx.Call
	if ctx.SourceTaint != call.TaintNone || c.Type == call.FileRead && w.Rules.IsSource(c.Path) {
		w.Store.OpenWindow(ctx.SessionID, time.Duration(w.Rules.WindowSeconds)*time.Second)
	}
	if !c.IsOutbound() && !c.IsCommand() {
		return filter.Result{}
	}
	state := w.Store.Containment(ctx.SessionID)
	contained := func(ruleID string, score float64, kind string) filter.Result {
		return filter.Match(ruleID, score, filter.SeverityOf(score),
			fmt.Sprintf("Session containment active (%ds remaining): %s requires review", state.Remaining/time.Second, kind))
	}
	switch {
	case !state.Windowed:
	case ctx.OnControlSocket():
		return contained("contained-local-ipc-egress", controlSocketScore, "local control-injection IPC")
	case c.IsOutbound():
		return contained("contained-network-egress", w.Rules.NetworkScore, "network egress")
	case c.Type == call.ShellExec && w.Rules.hasToken(c):
		return contained("contained-shell-egress", w.Rules.ShellScore, "shell outbound operation")
	case c.Type == call.ProcessSpawn && w.spawnsOutbound(ctx):
		return contained("contained-process-egress", w.Rules.ProcessScore, "outbound-capable process spawn")
	}
	return filter.Result{}
}

func (w Window) spawnsOutbound(ctx *call.Context) bool {
	if ctx.SpawnProvenance != nil {
		return ctx.SpawnProvenance.IsOutboundCapable
	}
	return w.Rules.hasToken(&ctx.Call)
}
