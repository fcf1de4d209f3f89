package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/beacon"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/supervisor/review"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/spec/tables"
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
	if !g.holds.active.TryRLock() {
		return g.settle(t, reviewed(review.Answer{Action: withdrawn}))
	}
	defer g.holds.active.RUnlock()
	timeout := g.patience()
	if grant, ok := g.standingGrant(t); ok {
		t.standing = &grant
	}
	item := g.itemFor(t)
	item.Hold = &wire.Hold{Process: printable.UTF8(t.scored.Arguments.Caller().Process), PID: t.Event.PID, Deadline: time.Now().Add(timeout).UTC()}
	for _, rule := range g.rulesFor(t) {
		item.Hold.Rules = append(item.Hold.Rules, string(rule))
	}
	t.log.Hold(item.ID, t.scored, &t.decision)
	if err := g.Daemon.QueueItem(context.Background(), item); err != nil {
		slog.Warn("a call was denied because it could not be queued for review", "error", err)
		return g.settle(t, journal.Ending{Outcome: wire.Unscored, Reason: err.Error()})
	}
	asking, stopAsking := context.WithCancel(ctx)
	defer stopAsking()
	typed, stored := make(chan review.Answer, 1), make(chan review.Answer, 1)
	go func() {
		if answer, err := g.Prompter.Ask(asking, g.requestFor(t, item)); err == nil {
			answer.By = wire.ByTerminal
			typed <- answer
		}
	}()
	go func() {
		if item, err := g.Daemon.AwaitAnswer(asking, item.ID); err == nil {
			stored <- answerOf(item)
		}
	}()
	for deadline := time.After(timeout); ; {
		// The answer to another call may cover this one.
		anotherAnswered := g.holds.answered.Next()
		if ending, ok := g.recall(t); ok {
			if answer, first := g.record(item.ID, ending.Allowed(), review.Answer{Action: review.Action(ending.Spelling().Word)}); !first {
				ending = g.obey(t, answer)
			}
			return g.settle(t, ending)
		}
		answer := review.Answer{Action: withdrawn}
		select {
		case <-anotherAnswered:
			continue
		case answer = <-stored:
			return g.settle(t, g.obey(t, answer))
		case answer = <-typed:
		case <-deadline:
			answer.Action = timedOut
		case <-ctx.Done():
		case <-g.holds.ending:
		}
		answer, _ = g.record(item.ID, allows(answer.Action), answer)
		return g.settle(t, g.obey(t, answer))
	}
}

// patience is how long a call is held. A session whose prompts keep expiring has nobody at the keyboard.
func (g *Gate) patience() time.Duration {
	s := &g.Config.Supervisor
	if s.UnattendedStreak > 0 && g.holds.timeouts.Load() >= int64(s.UnattendedStreak) {
		return time.Duration(s.UnattendedTimeoutSeconds) * time.Second
	}
	return time.Duration(s.FreezeTimeoutSeconds) * time.Second
}

func (g *Gate) requestFor(t *trial, item wire.Item) review.Request {
	request := review.Request{
		ID: item.ID, Call: journal.Excerpt(t.Call.String(), reviewText),
		Arguments: journal.Excerpt(string(t.scored.Arguments.JSON()), reviewText),
		Process:   t.scored.Arguments.Caller().Process, PID: t.Event.PID,
		Score: item.CompositeScore, Reason: item.DecisionReason, Deadline: item.Hold.Deadline,
		CanLearn: item.CanKeep(), Once: t.Escalation.Once,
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
	if t.standing != nil {
		request.Grantee = filepath.Base(t.standing.Program)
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
	stored := wire.Answer{Status: wire.Denied, Action: new(string(answer.Action)), By: answer.By}
	switch {
	case allowed:
		stored.Status = wire.Approved
	case answer.Action == withdrawn, answer.Action == timedOut && tables.UnattendedReviews.InForce():
		stored.Status = wire.Expired
	}
	if answer.Scope != (review.Scope{}) {
		scoped, _ := json.Marshal(answer)
		stored.Action = new(string(scoped))
	}
	if errors.Is(g.Daemon.Resolve(context.Background(), id, stored), wire.ErrWrongState) {
		if item, err := g.Daemon.Item(context.Background(), id); err == nil {
			return answerOf(item), false
		}
	}
	return answer, true
}

// answerOf reads the answer of an item that has one. The status decides; the action only adds to it.
func answerOf(item wire.Item) (answer review.Answer) {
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
	answer.By = cmp.Or(item.ReviewedBy, wire.ByAPI)
	return answer
}

// holds tracks the calls under review, so that the session's end can wait for
// each to close its item and write its record.
type holds struct {
	ending   chan struct{}
	answered beacon.Beacon
	timeouts atomic.Int64 // in a row
	active   sync.RWMutex // held for reading by each hold, and for good once the session is ending
}

// Close ends every hold and admits no more.
func (g *Gate) Close() {
	close(g.holds.ending)
	g.holds.active.Lock()
}
