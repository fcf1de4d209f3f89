// Package learned owns learned reputation: a table of how often people approve each class of call, by which the daemon
// allows a queued call that they always approve. It also owns the table's file and its routes.
package learned

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/wire/reputation"
)

const (
	// MaxEntries bounds the table and its file. The entries updated longest ago make room.
	MaxEntries = 20000
	maxKeys    = 32
)

// Table is the learned table. It is safe for concurrent use.
type Table struct {
	path     string
	settings config.Reputation
	now      func() time.Time

	mu      sync.Mutex // guards entries and unsaved
	entries map[string]reputation.Entry
	unsaved bool
}

// Open loads the table saved at path, if there is one.
func Open(path string, settings config.Reputation) (*Table, error) {
	entries, err := read(path)
	return &Table{path: path, settings: settings, now: time.Now, entries: entries}, err
}

// Entries returns a copy of the table as recorded, before any decay.
func (t *Table) Entries() map[string]reputation.Entry {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.entries)
}

// Observe records an answer. An error means that the observation is malformed.
func (t *Table) Observe(o reputation.Observation) error {
	if len(o.Keys) > maxKeys || slices.ContainsFunc(o.Keys, func(k reputation.Key) bool { return len(k.Text) > reputation.MaxKeyBytes }) {
		return errors.New("observation exceeds bounds")
	}
	alpha, beta, err := o.Outcome.Weights()
	if err != nil || !t.settings.Enabled {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.now()
	for _, key := range o.Keys {
		entry, known := t.entries[key.Text]
		if !known {
			entry = reputation.Entry{Alpha: 1, Beta: 1, LastUpdated: now}
		}
		entry = entry.At(now, t.settings.DecayLambda).With(alpha, beta)
		entry.LastUpdated = now
		t.entries[key.Text] = entry
	}
	t.unsaved = true
	t.trim()
	return nil
}

// trim drops the oldest tenth of a table that is over its bound, so that it is not sorted at every observation.
func (t *Table) trim() {
	if len(t.entries) <= MaxEntries {
		return
	}
	newestFirst := slices.SortedFunc(maps.Keys(t.entries), func(a, b string) int {
		return t.entries[b].LastUpdated.Compare(t.entries[a].LastUpdated)
	})
	for _, key := range newestFirst[MaxEntries-MaxEntries/10:] {
		delete(t.entries, key)
	}
}

// Review turns a queued decision into an allow when people have approved enough calls like it. The score stays.
// settings are those of the call's session, which may differ from those by which the table learns.
func (t *Table) Review(ctx *call.Context, decision *scoring.Decision, settings config.Reputation) {
	if !settings.Enabled || decision.Action != scoring.Queue || aboveCeiling(&ctx.Call, decision, settings) {
		return
	}
	trust, known := t.trustIn(reputation.Keys(ctx), settings.AutoAllowMinObservations)
	reduction := (trust - 0.5) * 2 * settings.MaxScoreReduction
	if known && (trust >= settings.AutoAllowTrust || decision.Score <= reduction) {
		decision.Action, decision.Reason = scoring.Allow, "daemon reputation auto-allow: trust sufficient"
	}
}

// aboveCeiling reports whether a call needs a person however often its like was approved.
func aboveCeiling(c *call.Call, decision *scoring.Decision, settings config.Reputation) bool {
	path, _ := c.PrimaryPath()
	return decision.Score > settings.MaxAutoAllowRawScore || reputation.InSensitiveRoot(path) || reputation.InSensitiveRoot(c.NewPath) ||
		slices.ContainsFunc(decision.Results, func(r filter.Result) bool {
			return r.Matched && (r.Score >= settings.CeilingFilterThreshold || r.NeedsPerson)
		})
}

// trustIn gives the trust of the first key that has enough observations.
func (t *Table) trustIn(keys []reputation.Key, leastObservations int) (float64, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, key := range keys {
		entry, known := t.entries[key.Text]
		entry = entry.At(t.now(), t.settings.DecayLambda)
		if known && entry.Observations() >= float64(leastObservations) {
			return entry.Trust(), true
		}
	}
	return 0, false
}
