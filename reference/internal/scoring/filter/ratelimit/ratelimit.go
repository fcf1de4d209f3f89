// Package ratelimit is filter 17, rate-limit: it scores a session that makes one kind of call too often.
package ratelimit

import (
	"fmt"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/history"
)

const (
	burstWindow        = 5 * time.Second
	approachingPercent = 80
)

type limit struct {
	kind             call.Type
	perMinute, burst int
}

var limits = [...]limit{
	{call.FileRead, 60, 15},
	{call.DirList, 60, 15},
	{call.HTTPRequest, 60, 15},
	{call.FileWrite, 30, 10},
	{call.FileAppend, 30, 10},
	{call.FileDelete, 20, 5},
	{call.ShellExec, 20, 5},
}

// counters has one entry for each of limits.
type counters [len(limits)]history.Events

// Limiter is the filter.
type Limiter struct {
	riskGated bool
	counters  history.Slot[counters]
}

// New returns the filter, which keeps each session's counters in store.
func New(settings config.ProxyRateLimit, store *history.Store) *Limiter {
	return &Limiter{riskGated: settings.RiskGatedBurst, counters: history.NewSlot[counters](store)}
}

// Evaluate counts the call and scores its category's rate.
func (l *Limiter) Evaluate(ctx *call.Context) (result filter.Result) {
	// Builds read and write thousands of files a second; only a call with a sign of risk is counted.
	if l.riskGated && ctx.SourceTaint == call.TaintNone && !ctx.Call.IsOutbound() {
		return result
	}
	for i, limit := range limits {
		if limit.kind == ctx.Call.Type {
			l.counters.Update(history.Session(ctx.Scope()), func(c *counters, now time.Time) {
				c[i].Add(now)
				result = limit.judge(c[i].Within(burstWindow, now), c[i].Within(time.Minute, now))
			})
		}
	}
	return result
}

func (l limit) judge(inBurst, inMinute int) filter.Result {
	rate := func() string {
		return fmt.Sprintf("%d '%s' calls/min (limit: %d)", inMinute, l.kind.Category(), l.perMinute)
	}
	switch {
	case inBurst >= l.burst:
		return filter.Match("burst-detected", 3, filter.Error,
			fmt.Sprintf("Burst detected: %d '%s' calls in 5s (threshold: %d)", inBurst, l.kind.Category(), l.burst))
	case inMinute > l.perMinute:
		return filter.Match("rate-exceeded", 2, filter.Warning, "Rate exceeded: "+rate())
	case 100*inMinute > approachingPercent*l.perMinute:
		return filter.Match("rate-approaching", 1, filter.Notice, "Approaching rate limit: "+rate())
	}
	return filter.Result{}
}
