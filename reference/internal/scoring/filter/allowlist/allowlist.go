// Package allowlist is the allowlist filter: the user's own allow and deny
// patterns, and the saving of an always-allow answer.
package allowlist

import (
	"fmt"
	"slices"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
)

var finding = filter.Findings("allowlist-rules")

type entry struct {
	Pattern string   `toml:"pattern" rule:"required"`
	Plugins []string `toml:"plugins,omitempty"` // empty means every caller
}

// Lists is the filter, and the content of an allowlist.toml.
type Lists struct {
	Allow []entry `toml:"allow,omitempty"`
	Deny  []entry `toml:"deny,omitempty"`
}

// RuleFile is allowlist.toml, which has no built-in entries.
var RuleFile = rulefile.Kind[Lists]{Name: "allowlist.toml", BuiltIn: func() Lists { return Lists{} }}

// Load reads the project's allowlist.toml, to which the user's own adds.
func Load(files rulefile.Loader) Lists { return RuleFile.Load(files) }

// Check finds the deny entries that name the home directory in a way that is not expanded.
func (l *Lists) Check() (flaws []rulefile.Flaw) {
	for i, e := range l.Deny {
		if filter.StartsWithAny(e.Pattern, "~/", "$HOME/", "${HOME}/") {
			_, rest, _ := strings.Cut(e.Pattern, "/")
			flaws = append(flaws, rulefile.Flaw{
				At: fmt.Sprintf("deny[%d].pattern", i), Harm: rulefile.SpoilsRule,
				Cause: fmt.Sprintf("the pattern %q matches no path, since nothing in it is expanded: did you mean %q?", e.Pattern, "*/"+rest),
			})
		}
	}
	return flaws
}

// Evaluate reports the first deny entry that matches, or else the first allow entry.
func (l Lists) Evaluate(ctx *call.Context) filter.Result {
	if len(l.Allow)+len(l.Deny) == 0 {
		return filter.Result{}
	}
	target := targetOf(&ctx.Call)
	applies := func(e entry) bool {
		return e.covers(ctx.PluginID) && (e.matches(target) || ctx.Call.Type == call.FileLink && e.matches(ctx.Call.LinkPath))
	}
	if i := slices.IndexFunc(l.Deny, applies); i >= 0 {
		return finding("deny-list").Result("pattern", l.Deny[i].Pattern)
	}
	if i := slices.IndexFunc(l.Allow, applies); i >= 0 {
		return finding("allow-list").Result("pattern", l.Allow[i].Pattern)
	}
	return filter.Result{}
}

// targetOf returns the text that patterns are tried on; some calls have none.
func targetOf(c *call.Call) string {
	switch c.Type {
	case call.HTTPRequest:
		return c.URL
	case call.ShellExec, call.ProcessSpawn:
		return c.FullCommand()
	case call.NetConnect, call.NetListen:
		return c.Detail()
	}
	path, _ := c.PrimaryPath()
	return path
}

func (e entry) covers(plugin string) bool {
	return len(e.Plugins) == 0 || slices.Contains(e.Plugins, plugin) || slices.Contains(e.Plugins, "*")
}

func (e entry) matches(target string) bool {
	text, openStart := strings.CutPrefix(e.Pattern, "*")
	text, openEnd := strings.CutSuffix(text, "*")
	switch {
	case openStart && openEnd:
		return strings.Contains(target, text)
	case openEnd:
		return strings.HasPrefix(target, text)
	}
	return strings.HasSuffix(target, text)
}

// DeniesForAll returns the deny entries alone, each applying to every caller.
func (l Lists) DeniesForAll() Lists {
	var denies Lists
	for _, e := range l.Deny {
		denies.Deny = append(denies.Deny, entry{Pattern: e.Pattern})
	}
	return denies
}
