// Package behavioural is filter 14: it scores a call that changes authority when the session has seldom or never made
// one like it.
package behavioural

import (
	"fmt"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/history"
)

const (
	windowLength    = 1000
	rarePercent     = 2
	uncommonPercent = 5
	rareScore       = 2.0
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
	if len(w.calls) == windowLength {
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
	if !changesAuthority(kind) || earlier == 0 || earlier+1 < b.settings.MinCallsForBaseline {
		return filter.Result{}
	}
	share := func(word string) string {
		return fmt.Sprintf("Call type '%s' is %s (%.1f%% of baseline)", kind.Category(), word, 100*float64(alike)/float64(earlier))
	}
	switch {
	case alike == 0:
		return filter.Match("unseen-call-type", b.settings.SignificantDeviationScore, filter.Warning,
			fmt.Sprintf("Call type '%s' never observed in baseline of %d calls", kind.Category(), earlier))
	case 100*alike < rarePercent*earlier:
		return filter.Match("rare-call-type", rareScore, filter.Warning, share("rare"))
	case 100*alike < uncommonPercent*earlier:
		return filter.Match("uncommon-call-type", b.settings.MildDeviationScore, filter.Notice, share("uncommon"))
	}
	return filter.Result{}
}

func changesAuthority(t call.Type) bool {
	switch t {
	case call.OwnershipChange, call.FilesystemMutation, call.CrossProcessAccess, call.NamespaceOp, call.DBusMethodCall:
		return true
	}
	return false
}
