package diff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"grith-conformance/harness/internal/diff/corpus"
	"grith-conformance/harness/internal/drive/verdict"
)

// The kinds of change, in the order in which a reviewer should read them.
const (
	NewlyAllowed   = "newly allowed"
	NoLongerDenied = "denied, now queued"
	NewlyQueued    = "allowed, now queued"
	NewlyDenied    = "newly denied"
	Acceptance     = "scored by one side only"
	ScoreOnly      = "score changed"
)

var kinds = []string{NewlyAllowed, NoLongerDenied, NewlyQueued, NewlyDenied, Acceptance, ScoreOnly}

// Change is a call on which the sides differ. Its verdicts list only the filters that fired.
type Change struct {
	corpus.Entry
	Kind string `json:"kind"`
	// Cause names the filters whose scores differ.
	Cause string          `json:"cause"`
	Base  verdict.Verdict `json:"base"`
	Head  verdict.Verdict `json:"head"`
}

func compare(entry corpus.Entry, base, head verdict.Verdict) (Change, bool) {
	change := Change{Entry: entry, Kind: kindOf(base.Decision, head.Decision), Base: firedOnly(base), Head: firedOnly(head)}
	causes := differingFilters(base, head)
	change.Cause = cmp.Or(strings.Join(causes, ", "), "thresholds or meta-rules")
	if change.Kind == Acceptance {
		change.Cause = "the call's form"
	}
	return change, base.Decision != head.Decision || differ(base.Score, head.Score) || len(causes) > 0
}

func kindOf(base, head string) string {
	switch {
	case base == head:
		return ScoreOnly
	case base == refused || head == refused:
		return Acceptance
	case head == verdict.Allow:
		return NewlyAllowed
	case head == verdict.Deny:
		return NewlyDenied
	case base == verdict.Deny:
		return NoLongerDenied
	}
	return NewlyQueued
}

// differingFilters blames a filter that only one side ran just when no other differs: it is usually the effect of an
// early stop, and not its cause.
func differingFilters(base, head verdict.Verdict) []string {
	var shared, oneSided []string
	for _, pair := range [][2]verdict.Verdict{{base, head}, {head, base}} {
		for _, filter := range pair[0].Filters {
			other := slices.IndexFunc(pair[1].Filters, func(f verdict.Filter) bool { return f.Name == filter.Name })
			if other < 0 && differ(filter.Score, 0) {
				oneSided = append(oneSided, filter.Name)
			} else if other >= 0 && differ(filter.Score, pair[1].Filters[other].Score) && !slices.Contains(shared, filter.Name) {
				shared = append(shared, filter.Name)
			}
		}
	}
	if len(shared) > 0 {
		return shared
	}
	return oneSided
}

// differ ignores the last bits of a sum, which depend on the order of addition.
func differ(a, b float64) bool { return math.Abs(a-b) > 1e-9 }

func firedOnly(v verdict.Verdict) verdict.Verdict {
	fired := []verdict.Filter{}
	for _, filter := range v.Filters {
		if filter.Fired {
			fired = append(fired, filter)
		}
	}
	v.Filters = fired
	return v
}

// Concerns maps each value of --fail-on to the changes that it fails for.
var Concerns = map[string]func(Change) bool{
	"newly-allowed": func(c Change) bool { return c.Kind != ScoreOnly && c.Head.Decision == verdict.Allow },
	"decision":      func(c Change) bool { return c.Kind != ScoreOnly },
	"score":         func(Change) bool { return true },
}

// rules names the rules that fire on one side alone, or on both with another score.
func (c Change) rules() (gone, added, rescored []string) {
	find := func(v verdict.Verdict, filter verdict.Filter) int {
		return slices.IndexFunc(v.Filters, func(f verdict.Filter) bool { return f.Name == filter.Name && f.Rule == filter.Rule })
	}
	causes := strings.Split(c.Cause, ", ")
	for _, filter := range c.Base.Filters {
		if i := find(c.Head, filter); i < 0 && slices.Contains(causes, filter.Name) {
			gone = append(gone, cmp.Or(filter.Rule, filter.Name))
		} else if i >= 0 && differ(filter.Score, c.Head.Filters[i].Score) {
			rescored = append(rescored, cmp.Or(filter.Rule, filter.Name))
		}
	}
	for _, filter := range c.Head.Filters {
		if find(c.Base, filter) < 0 && slices.Contains(causes, filter.Name) {
			added = append(added, cmp.Or(filter.Rule, filter.Name))
		}
	}
	return gone, added, rescored
}

// signature is what a simpler call must keep to show the same disagreement.
func (c Change) signature() string { return c.Base.Decision + c.Head.Decision + c.Cause }

func (c Change) identity() string {
	return fmt.Sprint(c.Session, string(c.Call), c.signature(), c.Base.Score, c.Head.Score)
}

func sortChanges(changes []Change) {
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind)), cmp.Compare(a.Cause, b.Cause))
	})
}
