package scoring

import (
	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/profile"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/allowlist"
	"grith-conformance/reference/internal/scoring/filter/argument"
	"grith-conformance/reference/internal/scoring/filter/behavioural"
	"grith-conformance/reference/internal/scoring/filter/capability"
	"grith-conformance/reference/internal/scoring/filter/command"
	"grith-conformance/reference/internal/scoring/filter/containment"
	"grith-conformance/reference/internal/scoring/filter/destructive"
	"grith-conformance/reference/internal/scoring/filter/egress"
	"grith-conformance/reference/internal/scoring/filter/egressrate"
	"grith-conformance/reference/internal/scoring/filter/heuristic"
	"grith-conformance/reference/internal/scoring/filter/operation"
	"grith-conformance/reference/internal/scoring/filter/pathmatch"
	"grith-conformance/reference/internal/scoring/filter/ratelimit"
	"grith-conformance/reference/internal/scoring/filter/reputation"
	"grith-conformance/reference/internal/scoring/filter/taint"
	"grith-conformance/spec/tables"
)

// list names every filter, in the order in which they run and are printed.
func (e *Engine) list(o Options) []Stage {
	settings := o.Config.Proxy
	switches := settings.Filters
	policy, window := egress.Load(o.Files, o.destinations), containment.Load(o.Files)
	ratesEgress := switches.Egress.Enabled && (switches.EgressRate.Enabled || !tables.ReportedOutcomes.InForce())
	return []Stage{
		{"operation-risk", filter.Static, operation.Risk{RoutineSignal: settings.Spawn.RoutineProvenanceSignal}},
		{"path-match", filter.Static, pathmatch.Load(o.Files, o.Config.Paths.Home)},
		{"sensitive-path-heuristic", filter.Static, filter.Func(heuristic.Evaluate)},
		{"allowlist", filter.Static, allowlist.Load(o.Files)},
		{"argument", filter.Static, filter.Func(argument.Evaluate)},
		{"capability", filter.Static, capability.Load(o.Files)},
		{"secret-scan", filter.Pattern, needsPerson(e.secrets)},
		{"command", filter.Pattern, command.Load(o.Files)},
		{"destructive-action", filter.Pattern, when(settings.DestructiveAction.Enabled, filter.Func(destructive.Evaluate))},
		{"egress-policy", filter.Pattern, when(policy.Enabled, policy)},
		{"dlp-gate", filter.Pattern, when(e.dlp.Enabled, e.dlp)},
		{"canary", filter.Pattern, when(e.canaries.Enabled, e.canaries)},
		{"reputation", filter.Context, when(switches.Reputation.Enabled, reputation.Load(o.Files))},
		{"behavioural", filter.Context, when(switches.Behavioural.Enabled, behavioural.New(switches.Behavioural, e.sessions))},
		{"taint", filter.Context, when(switches.Taint.Enabled, firm(taint.New(settings.Spawn, e.sessions)))},
		{"session-containment", filter.Context, when(switches.SessionContainment.Enabled && window.Enabled, firm(containment.Window{Rules: window, Store: e.sessions}))},
		{"rate-limit", filter.Context, when(switches.RateLimit.Enabled, ratelimit.New(settings.RateLimit, e.sessions))},
		{"egress-rate", filter.Context, when(ratesEgress, egressrate.New(policy.Trust(), switches.EgressRate, e.sessions))},
	}
}

func (o Options) destinations() map[string][]string {
	if o.Destinations == nil {
		return profile.Catalog{}.Destinations()
	}
	return o.Destinations
}

// when returns f, or nil for a filter that is switched off.
func when(enabled bool, f filter.Filter) filter.Filter {
	if !enabled {
		return nil
	}
	return f
}

func firm(f filter.Filter) filter.Func {
	return func(ctx *call.Context) filter.Result {
		r := f.Evaluate(ctx)
		r.Firm = r.Matched && r.Score > 0
		return r
	}
}

func needsPerson(f filter.Filter) filter.Func {
	return func(ctx *call.Context) filter.Result {
		r := f.Evaluate(ctx)
		r.NeedsPerson = r.Matched
		return r
	}
}
