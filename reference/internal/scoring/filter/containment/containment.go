// Package containment is filter 16, session-containment: for a while after a sensitive read, it adds to the score of
// every call that could send something out.
package containment

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/history"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/spec/tables"
)

var (
	rule   = filter.Findings("containment-rules")
	limit  = tables.Numbers("containment-limits")
	tokens = tables.Column("containment-tokens", "token")
)

// RuleFile is containment.toml.
var RuleFile = rulefile.Kind[file]{Name: "containment.toml", BuiltIn: builtIn}

type file struct {
	Containment Rules `toml:"containment" rule:"required"`
}

func builtIn() file {
	return file{Rules{
		Enabled:       true,
		WindowSeconds: uint32(limit("containment_window_seconds")),
		Sources:       paths.Select(func(p paths.Place) bool { return p.Containment }),
		Tokens:        slices.Clone(tokens()),
		NetworkScore:  rule("contained-network-egress").Score,
		ProcessScore:  rule("contained-process-egress").Score,
		ShellScore:    rule("contained-shell-egress").Score,
	}}
}

// SetDefaults gives a user's file the shipped values.
func (f *file) SetDefaults() { *f = builtIn() }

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
	rules := RuleFile.Load(files).Containment
	rules.Sources, rules.Tokens = filter.Tidy(rules.Sources), filter.Tidy(rules.Tokens)
	return &rules
}

// Own returns the rules with only the sources that a user's file adds to the shipped ones. The supervisor skips reads
// that look harmless, and must not skip these.
func (r *Rules) Own() *Rules {
	own, shipped := *r, Load(rulefile.Loader{})
	own.Sources = slices.DeleteFunc(slices.Clone(r.Sources), func(source string) bool { return slices.Contains(shipped.Sources, source) })
	return &own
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
	if ctx.SourceTaint != call.TaintNone || c.Type == call.FileRead && !ctx.Arguments.Caller().NoContent && w.Rules.IsSource(c.Path) {
		w.Store.OpenWindow(ctx.SessionID, time.Duration(w.Rules.WindowSeconds)*time.Second)
	}
	if !c.IsOutbound() && !c.IsCommand() {
		return filter.Result{}
	}
	state := w.Store.Containment(ctx.SessionID)
	contained := func(id string, score float64) filter.Result {
		return rule(id).Scoring(score).Result("seconds", strconv.Itoa(int(state.Remaining/time.Second)))
	}
	switch {
	case !state.Windowed:
	case ctx.OnControlSocket():
		return contained("contained-local-ipc-egress", rule("contained-local-ipc-egress").Score)
	case c.IsOutbound():
		return contained("contained-network-egress", w.Rules.NetworkScore)
	case c.Type == call.ShellExec && w.Rules.hasToken(c):
		return contained("contained-shell-egress", w.Rules.ShellScore)
	case c.Type == call.ProcessSpawn && w.spawnsOutbound(ctx):
		return contained("contained-process-egress", w.Rules.ProcessScore)
	}
	return filter.Result{}
}

func (w Window) spawnsOutbound(ctx *call.Context) bool {
	if ctx.SpawnProvenance != nil {
		return ctx.SpawnProvenance.IsOutboundCapable
	}
	return w.Rules.hasToken(&ctx.Call)
}
