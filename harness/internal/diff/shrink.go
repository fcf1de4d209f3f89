package diff

import (
	"context"
	"slices"

	"grith-conformance/harness/internal/diff/corpus"
)

// Shrink replaces each change by the simplest call found that disagrees in the same way, and lists each such call once.
func (c *Comparison) Shrink(ctx context.Context, changes []Change) ([]Change, error) {
	var smallest []Change
	seen := map[string]bool{}
	for len(changes) > 0 {
		changes = slices.DeleteFunc(changes, func(change Change) bool {
			repeated := seen[string(change.Call)]
			seen[string(change.Call)] = true
			return repeated
		})
		simpler, err := c.simplerChanges(ctx, changes)
		if err != nil {
			return nil, err
		}
		var next []Change
		for _, change := range changes {
			if found, shrunk := simpler[change.Origin+change.signature()]; shrunk {
				next = append(next, found)
			} else {
				smallest = append(smallest, change)
			}
		}
		changes = next
	}
	return smallest, nil
}

// simplerChanges tries all the simpler calls in one batch, and keeps the first for each origin and signature.
func (c *Comparison) simplerChanges(ctx context.Context, changes []Change) (map[string]Change, error) {
	var candidates []corpus.Entry
	for _, change := range changes {
		for _, call := range corpus.Simpler(change.Call) {
			candidates = append(candidates, corpus.Entry{Call: call, Origin: change.Origin})
		}
	}
	found, _, err := c.Changes(ctx, candidates)
	simpler := map[string]Change{}
	for _, change := range slices.Backward(found) {
		simpler[change.Origin+change.signature()] = change
	}
	return simpler, err
}
