// Package ratelimit is filter 17, rate-limit: it scores a session that makes one kind of call too often.
package ratelimit

import (
	"strconv"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/history"
	"grith-conformance/spec/tables"
)

type limit struct {
	Type      call.Type `toml:"type"`
	PerMinute int       `toml:"per_minute"`
	Burst     int       `toml:"burst"`
}

var (
	limits = tables.Rows[limit]("rate-limits")
	bound  = tables.Numbers("rate-bounds")
	rule   = filter.Findings("rate-rules")
)

// counters has one entry for each of limits.
type counters []history.Events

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
	for i, limit := range limits() {
		if limit.Type == ctx.Call.Type {
			l.counters.Update(history.Session(ctx.Scope()), func(c *counters, now time.Time) {
				if *c == nil {
					*c = make(counters, len(limits()))
				}
				calls := &(*c)[i]
				calls.Add(now)
				result = limit.judge(calls.Within(history.Seconds(bound("burst_seconds")), now), calls.Within(time.Minute, now))
			})
		}
	}
	return result
}

func (l limit) judge(inBurst, inMinute int) filter.Result {
	var id string
	switch {
	case inBurst >= l.Burst:
		id = "burst-detected"
	case inMinute > l.PerMinute:
		id = "rate-exceeded"
	case 100*inMinute > int(bound("approaching_percent"))*l.PerMinute:
		id = "rate-approaching"
	default:
		return filter.Result{}
	}
	return rule(id).Result("category", l.Type.Category(), "in_burst", strconv.Itoa(inBurst), "burst", strconv.Itoa(l.Burst),
		"in_minute", strconv.Itoa(inMinute), "per_minute", strconv.Itoa(l.PerMinute))
}
