package gate

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"log/slog"
	"net/http"
	"path/filepath"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/wire"
)

const (
	// noticeText bounds a call quoted in a warning, and reviewText one shown to a reviewer.
	noticeText = 512
	reviewText = 16 << 10
	// callerArguments bounds the command line of the calling process, which goes
	// with each of its scored calls.
	callerArguments = 32 << 10

	// headlessNotice is grith's, and goes whole to the log. A person sees it without its remedies, and gets ours.
	headlessNotice = "QUEUE auto-denied (non-interactive session, no reviewer) — " +
		"allowlist it in the profile, run with a terminal, or pass --allow-queued"
)

// trial is one call on its way through the daemon and, perhaps, a review.
type trial struct {
	Request
	log      *journal.Case
	scored   *call.Context
	decision scoring.Decision
	// standing is the grant that a held call's reviewer is offered, if any.
	standing *memory.Standing
}

// Judge takes a call through all the steps. It returns then's verdict, wrapped in
// intercept.Later when the call is held.
func (g *Gate) Judge(request Request, then func(allowed bool) intercept.Verdict) intercept.Verdict {
	if g.Shortcut(&request) {
		return then(true)
	}
	t := &trial{Request: request}
	if ending, settled := g.score(t); settled {
		return then(g.settle(t, ending))
	}
	return intercept.Later(func(ctx context.Context) intercept.Verdict { return then(g.hold(ctx, t)) })
}

// Await is Judge for a caller with a goroutine of its own: it blocks through a
// review, which ctx withdraws.
func (g *Gate) Await(ctx context.Context, request Request) (allowed bool) {
	if g.Shortcut(&request) {
		return true
	}
	t := &trial{Request: request}
	if ending, settled := g.score(t); settled {
		return g.settle(t, ending)
	}
	return g.hold(ctx, t)
}

func (g *Gate) settle(t *trial, ending journal.Ending) (allowed bool) {
	allowed = t.log.Settle(t.scored, &t.decision, ending, t.Clamp)
	fate := call.Denied
	if allowed && ending.Outcome == wire.LetThrough {
		fate = call.ObservedOnly
	} else if allowed {
		fate = call.Executed
	}
	if g.Rehearsal == nil {
		g.Daemon.Report(t.scored, fate)
	}
	return allowed
}

// score asks the daemon, and settles all that needs no person.
func (g *Gate) score(t *trial) (_ journal.Ending, settled bool) {
	t.log = g.Journal.Begin(t.Event, t.Call, "")
	t.scored = g.contextOf(t)
	if err := g.evaluate(t); err != nil {
		t.decision = scoring.Decision{Action: scoring.Deny, Score: 10, Reason: "Daemon unreachable; operation denied for safety: " + err.Error()}
		if client.HasStatus(err, http.StatusRequestEntityTooLarge) {
			t.decision.Reason = "The call is too large to score; operation denied for safety"
		}
		g.reportDenial(t)
		return ends(wire.Unscored), true
	}
	g.discount(t)
	g.escalate(t)
	if t.Rider != "" && t.decision.Action == scoring.Queue {
		t.decision.Reason += ". " + t.Rider
	}
	if g.watched.Load() {
		t.log.Announce(&t.decision)
	}
	switch t.decision.Action {
	case scoring.Allow:
		return ends(wire.AutoAllowed), true
	case scoring.Queue:
		return g.queue(t)
	}
	g.reportDenial(t)
	return ends(wire.AutoDenied), true
}

func ends(outcome wire.Outcome) journal.Ending { return journal.Ending{Outcome: outcome} }

func (g *Gate) contextOf(t *trial) *call.Context {
	program, _ := t.Event.Executable()
	cwd, _ := t.Event.Cwd()
	args, _ := t.Event.Args()
	caller := call.Caller{PID: int64(t.Event.PID), Process: filepath.Base(program), CWD: cwd, SocketClass: t.SocketClass, NoContent: t.NoContent}
	for room := callerArguments; len(args) > 0 && room > 0; args = args[1:] {
		caller.Args, room = append(caller.Args, args[0][:min(len(args[0]), room)]), room-len(args[0])-1
	}
	scored := call.NewContext(g.Journal.PluginID(), g.Journal.Session, withContentHash(t.Call), caller.Arguments(&t.Call))
	scored.TaskContext, scored.ProfileName = &g.Journal.Project, g.Profile.Name
	scored.SequenceNumber = g.sequence.Add(1)
	scored.SpawnProvenance, scored.ListenerPolicyMatch, scored.BindProtocol = t.Provenance, t.Listener, t.BindProtocol
	return scored
}

func (g *Gate) evaluate(t *trial) (err error) {
	if t.decision, err = g.ask(t.scored); err != nil {
		return err
	}
	for _, c := range t.Implied {
		if t.decision.Action == scoring.Deny {
			break
		}
		scored := *t.scored
		scored.Call = withContentHash(c)
		decision, err := g.ask(&scored)
		if err != nil {
			return err
		}
		if decision.Action != scoring.Allow && decision.Action != t.decision.Action {
			t.decision = decision
			t.decision.Reason += ", as " + c.String()
		}
	}
	// A decision that cannot be recorded is not acted on.
	return g.Journal.Unrecordable()
}

func (g *Gate) ask(scored *call.Context) (scoring.Decision, error) {
	if g.Rehearsal != nil {
		return g.Rehearsal(scored), nil
	}
	evaluation, err := g.tainting.evaluate(g.Daemon, scored)
	g.watched.Store(evaluation.Watched)
	if evaluation.Contained && !g.contained.Swap(true) {
		slog.Warn("the session is contained: from now on every call is scored", "after", journal.Excerpt(scored.Call.String(), noticeText))
	}
	return evaluation.Decision, err
}

func (g *Gate) discount(t *trial) {
	if t.Discount.Covers == nil || t.decision.Action == scoring.Allow || g.Contained() {
		return
	}
	rest := t.decision.Score
	for _, result := range t.decision.Results {
		if result.Score > 0 && t.Discount.Covers(result) {
			rest -= result.Score
		}
	}
	if rest < t.decision.Score && rest <= g.Config.Proxy.AutoAllowThreshold {
		t.decision.Action, t.decision.Reason = scoring.Allow, "allowed whatever the score: "+t.Discount.Why
	}
}

func (g *Gate) escalate(t *trial) {
	decides := t.decision.Action == scoring.Allow || t.decision.Action == scoring.Queue && t.Escalation.Protects
	if t.Escalation.Reason == "" || !decides || g.Approved(t.Escalation) {
		return
	}
	t.decision.Action, t.decision.Reason = scoring.Queue, t.Escalation.Reason
	t.log.Trace(t.Escalation.Stage, "queue", t.Escalation.Reason, &t.decision.Score)
}

// Approved reports whether a person has given the approval that an escalation names.
func (g *Gate) Approved(e Escalation) bool {
	return e.Approval != "" && !g.Contained() && g.Memory.Has(approvalGrant(e))
}

func approvalGrant(e Escalation) memory.Grant { return memory.Grant("approval:" + e.Approval) }

// queue settles a call that scored between the thresholds, unless it must be held.
func (g *Gate) queue(t *trial) (_ journal.Ending, settled bool) {
	switch {
	case t.OnQueue == RefuseQueued:
		g.inform(t)
		g.reportDenial(t)
		return ends(wire.AutoDenied), true
	case t.OnQueue == ForwardQueued, g.Prompter == nil && g.AllowQueued && !t.Escalation.Firm && !t.decision.Firm:
		t.log.Queued()
		g.inform(t)
		return ends(wire.LetThrough), true
	case g.Prompter == nil:
		if g.inform(t) {
			slog.Warn(headlessNotice, "call", journal.Excerpt(t.Call.String(), noticeText), "reason", t.decision.Reason, Remedy, g.remedy(t))
		}
		return ends(wire.Unattended), true
	}
	t.log.Queued()
	return g.recall(t)
}

// inform files a call that the session settled by itself in the review queue,
// and reports whether it is news.
func (g *Gate) inform(t *trial) bool {
	if g.Rehearsal != nil || !isNews(&g.informed, t.Call) {
		return false
	}
	item := g.itemFor(t)
	item.InformationalOnly = true
	if err := g.Daemon.QueueItem(context.Background(), item); err != nil {
		slog.Warn("a queued call could not be filed in the digest", "error", err)
	}
	return true
}

func (g *Gate) itemFor(t *trial) wire.Item {
	item := wire.NewItem(g.Journal.Session, g.Journal.PluginID(), string(t.Call.Type), journal.Excerpt(t.Call.Detail(), reviewText), t.decision.Score)
	item.DecisionReason, item.TaskContext = journal.Excerpt(t.decision.Reason, reviewText), &g.Journal.Project
	if len(t.Call.Detail()) <= reviewText {
		item.Call = &t.Call
	}
	for _, r := range t.decision.Results {
		if r.Matched {
			item.FilterBreakdown = append(item.FilterBreakdown, wire.FilterScore{
				FilterName: r.Filter, Score: r.Score, RuleID: r.RuleID, Message: journal.Excerpt(r.Message, noticeText),
			})
		}
	}
	return item
}

func (g *Gate) reportDenial(t *trial) {
	if !isNews(&g.reported, t.Call) {
		return
	}
	details := []any{"call", journal.Excerpt(t.Call.String(), noticeText),
		"score", fmt.Sprintf("%.1f", t.decision.Score), "reason", journal.Excerpt(t.decision.Reason, noticeText)}
	if command := g.grantCommand(t); command != "" && t.decision.Results != nil {
		details = append(details, Remedy, command)
	}
	slog.Warn("denied", details...)
}

// withContentHash completes a FileWrite. No payload is ever seen, so the hash is
// that of the path.
func withContentHash(c call.Call) call.Call {
	if c.Type == call.FileWrite {
		sum := sha256.Sum256([]byte(c.Path))
		c.ContentHash = "sha256:" + hex.EncodeToString(sum[:])
	}
	return c
}
