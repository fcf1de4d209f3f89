package supervisor

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"path/filepath"
	"slices"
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
func (s *Session) hold(ctx context.Context, t *trial) (allowed bool) {
	if !s.holds.enter() {
		return s.settle(t, reviewed(review.Answer{Action: withdrawn}))
	}
	defer s.holds.leave()
	item := s.itemFor(t)
	if err := s.daemon.QueueItem(context.Background(), item); err != nil {
		slog.Warn("a call was denied because it could not be queued for review", "error", err)
		return s.settle(t, journal.Outcome{Word: "auto-deny", Stage: "infrastructure_failure", Reason: err.Error()})
	}
	timeout := time.Duration(s.config.Supervisor.FreezeTimeoutSeconds) * time.Second
	prompt, closePrompt := context.WithCancel(ctx)
	defer closePrompt()
	answers := make(chan review.Answer, 1)
	go func() {
		if answer, err := s.console.terminal.Ask(prompt, s.requestFor(t, item, time.Now().Add(timeout))); err == nil {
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
		case <-s.holds.ending:
			answer.Action = withdrawn
		case <-time.After(max(pollInterval, pollShare*time.Duration(s.holds.count.Load()))):
			if answer, ok := s.storedAnswer(item.ID); ok {
				return s.settle(t, s.obey(t, answer))
			}
			outcome, ok := s.recall(t)
			if !ok {
				continue
			}
			if answer, first := s.record(item.ID, outcome.Allowed, review.Answer{Action: review.Action(outcome.Word)}); !first {
				outcome = s.obey(t, answer)
			}
			return s.settle(t, outcome)
		}
		answer, _ = s.record(item.ID, allows(answer.Action), answer)
		return s.settle(t, s.obey(t, answer))
	}
}

func (s *Session) requestFor(t *trial, item wire.Item, deadline time.Time) review.Request {
	request := review.Request{
		ID: item.ID, Call: journal.Excerpt(t.Call.String(), reviewText),
		Arguments: journal.Excerpt(string(t.scored.Arguments.JSON()), reviewText),
		Process:   t.scored.Arguments.Text("process"), PID: t.Event.PID,
		Score: item.CompositeScore, Reason: item.DecisionReason, Deadline: deadline,
		CanLearn: t.learnable(),
		Check: func(answer review.Answer) (err error) {
			if answer.Action == review.AllowDirectory || answer.Action == review.BlockDirectory {
				_, err = memory.ResolveScope(answer, s.home)
			}
			return err
		},
	}
	for _, f := range item.FilterBreakdown {
		request.Filters = append(request.Filters, review.Filter{Name: f.FilterName, Score: f.Score, Message: f.Message})
	}
	if len(t.touches) > 0 {
		request.Scope = suggestedScope(t.touches[0])
	}
	return request
}

func suggestedScope(t paths.Touch) review.Scope {
	directory := t.Path
	if !isDirectory(directory) {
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
func (s *Session) record(id uuid.UUID, allowed bool, answer review.Answer) (_ review.Answer, first bool) {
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
	err := s.daemon.Resolve(context.Background(), id, stored)
	if client.HasStatus(err, http.StatusConflict) {
		if earlier, ok := s.storedAnswer(id); ok {
			return earlier, false
		}
	}
	return answer, true
}

// storedAnswer reads an item's answer. The status decides; the action only adds to it.
func (s *Session) storedAnswer(id uuid.UUID) (answer review.Answer, answered bool) {
	item, err := s.daemon.Item(context.Background(), id)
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
