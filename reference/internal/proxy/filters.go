package proxy

import (
	"grith-conformance/reference/internal/filter"
	"grith-conformance/reference/internal/filter/allowlist"
	"grith-conformance/reference/internal/filter/argument"
	"grith-conformance/reference/internal/filter/capability"
	"grith-conformance/reference/internal/filter/command"
	"grith-conformance/reference/internal/filter/destructive"
	"grith-conformance/reference/internal/filter/heuristic"
	"grith-conformance/reference/internal/filter/operation"
	"grith-conformance/reference/internal/filter/pathmatch"
)

// list names every filter, in the order in which they run and are printed.
func (e *Engine) list(o Options) []Stage {
	settings := o.Config.Proxy
	return []Stage{
		{"operation-risk", filter.Static, operation.Risk{RoutineSignal: settings.Spawn.RoutineProvenanceSignal}},
		{"path-match", filter.Static, pathmatch.Load(o.Files, o.Config.Paths.Home)},
		{"sensitive-path-heuristic", filter.Static, filter.Func(heuristic.Evaluate)},
		{"allowlist", filter.Static, allowlist.Load(o.Files, o.Config.Paths.Allowlist())},
		{"argument", filter.Static, filter.Func(argument.Evaluate)},
		{"capability", filter.Static, capability.Load(o.Files)},
		{"secret-scan", filter.Pattern, e.secrets},
		{"command", filter.Pattern, command.Load(o.Files)},
		{"destructive-action", filter.Pattern, when(settings.DestructiveAction.Enabled, filter.Func(destructive.Evaluate))},
	}
}

// when returns f, or nil for a filter that is switched off.
func when(enabled bool, f filter.Filter) filter.Filter {
	if !enabled {
		return nil
	}
	return f
}
