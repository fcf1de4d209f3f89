// Package behavioural is filter 14: it scores a call that changes authority when the session has seldom or never made
// one like it.
package behavioural

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/history"
	"grith-conformance/spec/tables"
)

var (
	limit       = tables.Numbers("behavioural-limits")
	scoredTypes = tables.Column("behavioural-calls", "type")
	rules       = tables.Rows[struct {
		filter.Finding
		BelowPercent int    `toml:"below_percent"`
		Setting      string `toml:"setting"`
	}]("behavioural-rules")
)

// window is the types of a session's latest calls.
type window struct {
	calls  []call.Type // oldest first
	counts map[call.Type]int
}

func (w *window) add(t call.Type) {
	if w.counts == nil {
		w.counts = map[call.Type]int{}
	}
	if len(w.calls) == int(limit("history_calls")) {
		w.counts[w.calls[0]]--
		w.calls = w.calls[1:]
	}
	w.calls = append(w.calls, t)
	w.counts[t]++
}

// Baseline is the filter.
type Baseline struct {
	settings config.Behavioural
	windows  history.Slot[window]
}

// New returns the filter, which keeps each session's window in store.
func New(settings config.Behavioural, store *history.Store) *Baseline {
	return &Baseline{settings: settings, windows: history.NewSlot[window](store)}
}

// Evaluate records the call and compares it with those before it.
func (b *Baseline) Evaluate(ctx *call.Context) filter.Result {
	kind := ctx.Call.Type
	var earlier, alike int
	b.windows.Update(history.Session(ctx.Scope()), func(w *window, _ time.Time) {
		w.add(kind)
		earlier, alike = len(w.calls)-1, w.counts[kind]-1
	})
	if earlier == 0 || earlier+1 < b.settings.MinCallsForBaseline || !slices.Contains(scoredTypes(), string(kind)) {
		return filter.Result{}
	}
	for _, rule := range rules() {
		if alike > 0 && 100*alike >= rule.BelowPercent*earlier {
			continue
		}
		switch rule.Setting {
		case "significant_deviation_score":
			rule.Score = b.settings.SignificantDeviationScore
		case "mild_deviation_score":
			rule.Score = b.settings.MildDeviationScore
		}
		percent := fmt.Sprintf("%.1f", 100*float64(alike)/float64(earlier))
		return rule.Result("category", kind.Category(), "calls", strconv.Itoa(earlier), "percent", percent)
	}
	return filter.Result{}
}
