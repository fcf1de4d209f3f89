// Package diff scores one corpus on two sides, each a binary with optional rule files, and says what changed.
package diff

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"grith-conformance/harness/internal/diff/corpus"
	"grith-conformance/harness/internal/drive/verdict"
	"grith-conformance/harness/internal/judge"
)

// batchSize bounds the memory that one world's calls and verdicts take. A session is never split.
const batchSize = 20_000

// Comparison holds the two sides, and what it has learned of them.
type Comparison struct {
	Base, Head *judge.Judge
	// Jobs is how many sessions each side scores at a time.
	Jobs int

	// noDaemon is why calls go through `proxy test`.
	noDaemon string
	// exercised holds the rules that fired on the head side.
	exercised map[RuleName]bool
}

// Changes scores the entries on both sides. It returns those that differ, and those that both sides refuse.
func (c *Comparison) Changes(ctx context.Context, entries []corpus.Entry) (changes, refusedByBoth []Change, err error) {
	sessions := corpus.Sessions(entries)
	for len(sessions) > 0 {
		var batch []corpus.Entry
		for ; len(sessions) > 0 && len(batch) < batchSize; sessions = sessions[1:] {
			for _, index := range sessions[0] {
				batch = append(batch, entries[index])
			}
		}
		base, head, err := c.score(ctx, batch)
		if err != nil {
			return nil, nil, err
		}
		for i, entry := range batch {
			c.noteRules(head[i])
			if change, differs := compare(entry, base[i], head[i]); differs {
				changes = append(changes, change)
			} else if head[i].Decision == refused {
				refusedByBoth = append(refusedByBoth, change)
			}
		}
	}
	return changes, refusedByBoth, nil
}

// Confirm scores again each session that holds a change, and keeps the changes that recur. The filters that count
// calls in a window of time can otherwise differ with the machine's load.
func (c *Comparison) Confirm(ctx context.Context, entries []corpus.Entry, changes []Change) (confirmed []Change, err error) {
	suspect := map[string]bool{}
	for _, change := range changes {
		suspect[change.Session] = change.Session != ""
	}
	again, _, err := c.Changes(ctx, slices.DeleteFunc(slices.Clone(entries), func(entry corpus.Entry) bool { return !suspect[entry.Session] }))
	recurring := map[string]bool{}
	for _, change := range again {
		recurring[change.identity()] = true
	}
	return slices.DeleteFunc(changes, func(change Change) bool { return change.Session != "" && !recurring[change.identity()] }), err
}

func (c *Comparison) score(ctx context.Context, entries []corpus.Entry) (base, head []verdict.Verdict, err error) {
	var results [2]scores
	names := [2]string{"base", "head"}
	group, groupCtx := errgroup.WithContext(ctx)
	for i, side := range []*judge.Judge{c.Base, c.Head} {
		group.Go(func() (err error) {
			work := job{Target: side.Target, Entries: entries, Jobs: c.Jobs, NoDaemon: c.noDaemon != ""}
			if results[i], err = Task.Run(groupCtx, side.WorldOptions(), work); err != nil {
				return fmt.Errorf("the %s side: %w%s", names[i], err, side.Target.AdviseOnMissing(err.Error()))
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	for i, result := range results {
		if result.NoDaemon != "" {
			c.noDaemon = fmt.Sprintf("the %s side has no daemon that evaluates (%s)", names[i], result.NoDaemon)
			return c.score(ctx, entries)
		}
	}
	return results[0].Verdicts, results[1].Verdicts, nil
}

// Untested says what the comparison could not cover, or nothing.
func (c *Comparison) Untested() string {
	if c.noDaemon == "" {
		return ""
	}
	return "Each call went through `proxy test` in a fresh session, as " + c.noDaemon + ". Untested: all that depends on a " +
		"session's earlier calls (behavioural, taint, session-containment, rate-limit, egress-rate), and which rules are exercised."
}
