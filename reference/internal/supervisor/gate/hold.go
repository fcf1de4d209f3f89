package gate

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/supervisor/review"
	"grith-conformance/reference/internal/wire"
)

// pollInterval is how soon a held call notices an answer given elsewhere, or a
// rule made at another call's prompt. With many calls held it is stretched, so
// that together they ask the daemon no more often than once a pollShare.
const (
	pollInterval = 50 * time.Millisecond
	pollShare    = 5 * time.Millisecond
)

// The ends of a hold that are not a person's answer.
const (
	timedOut  review.Action = wire.ActionTimeout
	withdrawn review.Action = "withdrawn"
	cleared   review.Action = wire.ActionClear
)

// hold keeps a call waiting until it is answered at the terminal or through the
// daemon, its time runs out, or ctx ends because its thread has died.
func (g *Gate) hold(ctx context.Context, t *trial) (allowed bool) {
	if !g.holds.enter() {
		return g.settle(t, reviewed(review.Answer{Action: withdrawn}))
	}
	defer g.holds.leave()
	item := g.itemFor(t)
	if err := g.Daemon.QueueItem(context.Background(), item); err != nil {
		slog.Warn("a call was denied because it could not be queued for review", "error", err)
		return g.settle(t, journal.Outcome{Word: "auto-deny", Stage: "infrastructure_failure", Reason: err.Error()})
	}
	timeout := time.Duration(g.Config.Supervisor.FreezeTimeoutSeconds) * time.Second
	prompt, closePrompt := context.WithCancel(ctx)
	defer closePrompt()
	answers := make(chan review.Answer, 1)
	go func() {
		if answer, err := g.Prompter.Ask(prompt, g.requestFor(t, item, time.Now().Add(timeout))); err == nil {
			answers <- answer
		}
	}()
	for deadline := time.After(timeout); ; {
		var answer review.Answer
		select {
		case answer = <-answers:
		case <-deadline:
			answer.Action = timedOut
		case <-ctx.Done():
			answer.Action = withdrawn
		case <-g.holds.ending:
			answer.Action = withdrawn
		case <-time.After(max(pollInterval, pollShare*time.Duration(g.holds.count.Load()))):
			if answer, ok := g.storedAnswer(item.ID); ok {
				return g.settle(t, g.obey(t, answer))
			}
			outcome, ok := g.recall(t)
			if !ok {
				continue
			}
			if answer, first := g.record(item.ID, outcome.Allowed, review.Answer{Action: review.Action(outcome.Word)}); !first {
				outcome = g.obey(t, answer)
			}
			return g.settle(t, outcome)
		}
		answer, _ = g.record(item.ID, allows(answer.Action), answer)
		return g.settle(t, g.obey(t, answer))
	}
}

func (g *Gate) requestFor(t *trial, item wire.Item, deadline time.Time) review.Request {
	request := review.Request{
		ID: item.ID, Call: journal.Excerpt(t.Call.String(), reviewText),
		Arguments: journal.Excerpt(string(t.scored.Arguments.JSON()), reviewText),
		Process:   t.scored.Arguments.Text("process"), PID: t.Event.PID,
		Score: item.CompositeScore, Reason: item.DecisionReason, Deadline: deadline,
		CanLearn: t.learnable(),
		Check: func(answer review.Answer) (err error) {
			if answer.Action == review.AllowDirectory || answer.Action == review.BlockDirectory {
				_, err = memory.ResolveScope(answer, g.Home)
			}
			return err
		},
	}
	for _, f := range item.FilterBreakdown {
		request.Filters = append(request.Filters, review.Filter{Name: f.FilterName, Score: f.Score, Message: f.Message})
	}
	if len(t.Files.All()) > 0 {
		request.Scope = suggestedScope(t.Files[0])
	}
	return request
}

func suggestedScope(t paths.Touch) review.Scope {
	directory := t.Path
	if !paths.IsDirectory(directory) {
		directory = filepath.Dir(directory)
	}
	return review.Scope{
		Directory: directory,
		Read:      t.Operations&paths.Read != 0,
		Write:     t.Operations&paths.Write != 0,
		Delete:    t.Operations&paths.Delete != 0,
	}
}

// record stores an answer in the review queue. An item is decided once, so if
// another answer got there first, that one is returned in its place.
func (g *Gate) record(id uuid.UUID, allowed bool, answer review.Answer) (_ review.Answer, first bool) {
	stored := wire.Answer{Status: wire.Denied, Action: new(string(answer.Action))}
	switch {
	case allowed:
		stored.Status = wire.Approved
	case answer.Action == withdrawn:
		stored.Status = wire.Expired
	}
	if answer.Scope != (review.Scope{}) {
		scoped, _ := json.Marshal(answer)
		stored.Action = new(string(scoped))
	}
	err := g.Daemon.Resolve(context.Background(), id, stored)
	if client.HasStatus(err, http.StatusConflict) {
		if earlier, ok := g.storedAnswer(id); ok {
			return earlier, false
		}
	}
	return answer, true
}

// storedAnswer reads an item's answer. The status decides; the action only adds to it.
func (g *Gate) storedAnswer(id uuid.UUID) (answer review.Answer, answered bool) {
	item, err := g.Daemon.Item(context.Background(), id)
	if err != nil || item.Status.Open() {
		return answer, false
	}
	if item.ReviewAction != nil && json.Unmarshal([]byte(*item.ReviewAction), &answer) != nil {
		answer = review.Answer{Action: review.Action(*item.ReviewAction)}
	}
	if answer.Action == wire.ActionLearn {
		answer.Action = review.Learn
	}
	switch {
	case item.Status == wire.Expired:
		answer.Action = cleared
	case item.Status == wire.Approved && !allows(answer.Action):
		answer.Action = review.Approve
	case item.Status == wire.Denied && !slices.Contains([]review.Action{review.Terminate, review.BlockDirectory}, answer.Action):
		answer.Action = review.Deny
	}
	return answer, true
}

func allows(action review.Action) bool {
	switch action {
	case review.Approve, review.Learn, review.AllowDirectory, wire.ActionAllowAlways, wire.ActionUnlockEgress:
		return true
	}
	return false
}

// holds tracks the calls under review, so that the session's end can wait for
// each to close its item and write its record.
type holds struct {
	ending chan struct{}
	count  atomic.Int64
	active sync.RWMutex // held for reading by each hold
}

// enter reports false once the session is ending.
func (h *holds) enter() bool {
	if !h.active.TryRLock() {
		return false
	}
	h.count.Add(1)
	return true
}

func (h *holds) leave() {
	h.count.Add(-1)
	h.active.RUnlock()
}

// Close ends every hold and admits no more.
func (g *Gate) Close() {
	close(g.holds.ending)
	g.holds.active.Lock()
}
