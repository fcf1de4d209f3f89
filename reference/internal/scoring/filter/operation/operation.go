// Package operation is the operation-risk filter: a base score for each kind
// of call, whatever its target.
package operation

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/spec/tables"
)

const setuidOrSetgid = 0o6000

var rules = tables.Rows[struct {
	filter.Finding
	Type call.Type `toml:"type"`
	When string    `toml:"when"`
}]("operation-rules")

type method struct {
	Name        string `toml:"method"`
	CarriesBody bool   `toml:"carries_body"`
}

var methods = tables.Rows[method]("http-methods")

// Risk is the filter.
type Risk struct {
	// RoutineSignal halves the score of spawning a binary of sound provenance.
	RoutineSignal bool
}

// Evaluate scores everything but reads and listings.
func (r Risk) Evaluate(ctx *call.Context) filter.Result {
	all := rules()
	for i := range all {
		if rule := &all[i]; rule.Type == ctx.Call.Type && r.holds(rule.When, ctx) {
			return report(&rule.Finding, &ctx.Call)
		}
	}
	return filter.Result{}
}

func (r Risk) holds(condition string, ctx *call.Context) bool {
	switch c := &ctx.Call; condition {
	case "":
		return true
	case "symbolic":
		return c.Symbolic
	case "setuid":
		return c.Mode&setuidOrSetgid != 0
	case "body":
		return slices.Contains(methods(), method{strings.ToUpper(strings.TrimSpace(c.Method)), true})
	case "unix":
		return strings.HasPrefix(c.Address, "unix:")
	case "routine":
		return r.RoutineSignal && isRoutine(ctx.SpawnProvenance)
	}
	panic(fmt.Sprintf("operation-rules: no such condition as %q", condition))
}

// report fills in a rule's message.
func report(rule *filter.Finding, c *call.Call) filter.Result {
	switch c.Type {
	case call.FileLink:
		return rule.Result("link_path", c.LinkPath, "target", c.Target)
	case call.FileChmod:
		return rule.Result("path", c.Path, "mode", strconv.FormatUint(uint64(c.Mode), 8))
	case call.HTTPRequest:
		return rule.Result("method", c.Method, "url", c.URL)
	case call.DNSQuery:
		return rule.Result("domain", c.Domain, "query_type", c.QueryType)
	case call.ShellExec, call.ProcessSpawn:
		return rule.Result("command_line", c.FullCommand())
	case call.DBusMethodCall:
		return rule.Result("socket", c.Socket, "destination", cmp.Or(c.Destination, "(no destination)"), "method", methodName(c))
	}
	return rule.Result("path", c.Path, "address", c.Address, "shown", c.Detail())
}

func methodName(c *call.Call) string {
	if c.Interface != "" && c.Member != "" {
		return c.Interface + "." + c.Member
	}
	return cmp.Or(c.Interface, c.Member, "(unnamed)")
}

func isRoutine(binary *call.SpawnProvenance) bool {
	return binary != nil && binary.MatchedRoutineRoot != "" && !binary.IsOutboundCapable &&
		!slices.ContainsFunc(binary.ComponentWritability, call.ComponentWritability.Unsafe)
}
