// Package capability is the capability filter: once capabilities.toml grants
// anything, a caller may make only the kinds of call that it was granted.
package capability

import (
	"fmt"
	"slices"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/spec/tables"
)

var finding = filter.Findings("capability-rules")

type need struct {
	Type       string `toml:"type"`
	Capability string `toml:"capability"`
}

var needOf = tables.Index("capabilities", func(n need) string { return n.Type })

// File is the content of capabilities.toml.
type File struct {
	Grants []struct {
		Plugin       string   `toml:"plugin" rule:"required"`
		Capabilities []string `toml:"capabilities" rule:"required"`
	} `toml:"grants,omitempty"`
}

// RuleFile is capabilities.toml. With no grants, as built in, all is permitted.
var RuleFile = rulefile.Kind[File]{Name: "capabilities.toml", BuiltIn: func() File { return File{} }}

// Check finds the capabilities that no call needs.
func (f *File) Check() (flaws []rulefile.Flaw) {
	names := []string{"*"}
	for _, t := range call.Types() {
		if name := needOf(string(t)).Capability; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for i, grant := range f.Grants {
		for _, name := range grant.Capabilities {
			flaws = append(flaws, rulefile.Slight.Unless(fmt.Sprintf("grants[%d].capabilities", i), "capability", name, names)...)
		}
	}
	return flaws
}

// Grants is the filter: the capabilities of each caller.
type Grants map[string][]string

// Load reads capabilities.toml.
func Load(files rulefile.Loader) Grants {
	grants := Grants{}
	for _, grant := range RuleFile.Load(files).Grants {
		grants[grant.Plugin] = append(grants[grant.Plugin], grant.Capabilities...)
	}
	return grants
}

// Evaluate scores a call that its caller has no grant for.
func (g Grants) Evaluate(ctx *call.Context) filter.Result {
	if len(g) == 0 {
		return filter.Result{}
	}
	granted, known := g[ctx.PluginID]
	needed := needOf(string(ctx.Call.Type)).Capability
	switch {
	case filter.OneOf(needed, granted...), filter.OneOf("*", granted...):
		return filter.Result{}
	case known:
		return finding("missing-capability").Result("caller", ctx.PluginID, "capability", needed)
	}
	return finding("unknown-plugin").Result("caller", ctx.PluginID)
}
