// Package scoring is the scoring engine: it runs the filters over a call in three
// phases, adds up their scores, applies the meta-rules and routes the result.
package scoring

import (
	"log/slog"
	"slices"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/canary"
	"grith-conformance/reference/internal/scoring/filter/dlp"
	"grith-conformance/reference/internal/scoring/filter/egressrate"
	"grith-conformance/reference/internal/scoring/filter/metarule"
	"grith-conformance/reference/internal/scoring/filter/secret"
	"grith-conformance/reference/internal/scoring/history"
	"grith-conformance/reference/internal/scoring/rulefile"
)

// Options say how to build an engine.
type Options struct {
	Config *config.Config
	// Files finds the user's rule files and reports their faults.
	Files rulefile.Loader
	// Destinations has the routine hosts by profile, or is nil for those of the built-in profiles.
	Destinations map[string][]string
}

// Stage is a filter in its place in the pipeline.
type Stage struct {
	Name   string
	Phase  filter.Phase
	Filter filter.Filter // nil in the list when the filter is switched off
}

// Engine scores calls. It is safe for concurrent use.
type Engine struct {
	config     *config.Config
	thresholds Thresholds
	stages     []Stage
	usage      []*Usage // one for each stage
	metaRules  metarule.Set
	secrets    secret.Scanner
	dlp        *dlp.Gate
	canaries   *canary.Registry
	sessions   *history.Store
}

// New reads the rule files and builds the filters that are switched on.
func New(options Options) *Engine { return build(options, history.NewStore(time.Now)) }

// Sibling returns an engine with other settings and rules, for other sessions. It keeps their state in e's store, and
// adds to e's counts.
func (e *Engine) Sibling(options Options) *Engine {
	sibling := build(options, e.sessions)
	for i, stage := range sibling.stages {
		if same := slices.IndexFunc(e.stages, func(s Stage) bool { return s.Name == stage.Name }); same >= 0 {
			sibling.usage[i] = e.usage[same]
		}
	}
	return sibling
}

// Second returns an engine that is to score the same calls as e.
func (e *Engine) Second(options Options) *Engine { return build(options, e.sessions.NextLane()) }

func build(options Options, sessions *history.Store) *Engine {
	options.Files.ReportUnreadable()
	settings := options.Config.Proxy
	e := &Engine{
		config:     options.Config,
		thresholds: Thresholds{Allow: settings.AutoAllowThreshold, Deny: settings.AutoDenyThreshold},
		metaRules:  metarule.Load(options.Files),
		secrets:    secret.Load(options.Files),
		dlp:        dlp.Load(options.Files),
		canaries:   canary.Load(options.Files, options.Config.Paths.Canaries()),
		sessions:   sessions,
	}
	e.stages = slices.DeleteFunc(e.list(options), func(s Stage) bool { return s.Filter == nil })
	for range e.stages {
		e.usage = append(e.usage, new(Usage))
	}
	return e
}

// Config returns the settings that the engine was built with.
func (e *Engine) Config() *config.Config { return e.config }

// Thresholds returns the lines by which the engine routes.
func (e *Engine) Thresholds() Thresholds { return e.thresholds }

// Stages returns the active filters in order. The caller must not change them.
func (e *Engine) Stages() []Stage { return e.stages }

// Sessions returns what the context filters remember.
func (e *Engine) Sessions() *history.Store { return e.sessions }

// Canaries returns the tokens that the canary filter looks for.
func (e *Engine) Canaries() *canary.Registry { return e.canaries }

// Redact masks in text what the patterns of dlp-gate and secret-scan match.
func (e *Engine) Redact(text string) string { return e.secrets.Redact(e.dlp.Redact(text)) }

// Evaluate scores one call. The filters of a phase are independent of one
// another, but each takes less time than waking a goroutine, so they run in turn.
func (e *Engine) Evaluate(ctx *call.Context) Decision {
	start := time.Now()
	decision := e.thresholds.route(e.score(ctx))
	decision.Elapsed = time.Since(start)
	return decision
}

func (e *Engine) score(ctx *call.Context) (float64, []filter.Result) {
	sum, results := 0.0, make([]filter.Result, 0, len(e.stages))
	start, before := time.Now(), time.Duration(0)
	for i, stage := range e.stages {
		if i > 0 && stage.Phase != e.stages[i-1].Phase && sum > e.thresholds.Deny {
			return sum, results
		}
		result := stage.run(ctx)
		after := time.Since(start)
		e.usage[i].add(after - before)
		before = after
		if result.Matched {
			sum += result.Score
		}
		results = append(results, result)
	}
	return e.thresholds.easeForSSH(ctx, results, e.metaRules.Apply(&ctx.Call, results, sum)), results
}

// Observe tells the filters that count only what happened of a call's fate.
func (e *Engine) Observe(o *call.Observation) {
	for _, stage := range e.stages {
		if monitor, ok := stage.Filter.(*egressrate.Monitor); ok {
			monitor.Observe(o.Context(), o.Fate, o.Age())
		}
	}
}

// run counts a filter that panics as no match, as the docs require, so that
// one fault does not blind the others.
func (s Stage) run(ctx *call.Context) (result filter.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("filter failed and counts as no match", "filter", s.Name, "cause", cause)
		}
		result.Filter = s.Name
	}()
	return s.Filter.Evaluate(ctx)
}
