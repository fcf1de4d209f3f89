package supervisor

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/supervisor/gate"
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

	headlessNotice = "QUEUE auto-denied (non-interactive session, no reviewer) — " +
		"allowlist it in the profile, run with a terminal, or pass --allow-queued"
)

// trial is one call on its way through the daemon and, perhaps, a review.
type trial struct {
	gate.Request
	// implied calls are scored too, and the strictest decision stands.
	implied    []call.Call
	touches    []paths.Touch
	grants     []memory.Grant // what an approval allows for the session
	provenance *call.SpawnProvenance

	log      *journal.Case
	scored   *call.Context
	decision scoring.Decision
}

// Judge tries the allowlist, then has the call scored and, if need be, reviewed.
func (s *Session) Judge(request gate.Request, then func(allowed bool) intercept.Verdict) intercept.Verdict {
	t, covered := s.admit(request)
	if covered {
		return then(true)
	}
	return s.try(t, then)
}

// Await is Judge for a caller that may block through a review.
func (s *Session) Await(ctx context.Context, request gate.Request) bool {
	t, covered := s.admit(request)
	if covered {
		return true
	}
	outcome, settled := s.score(t)
	if !settled {
		return s.hold(ctx, t)
	}
	return s.settle(t, outcome)
}

func (s *Session) admit(request gate.Request) (t *trial, covered bool) {
	t = &trial{Request: request}
	covered = len(request.Hosts) > 0 && request.Escalation.Reason == "" && !s.Contained()
	for _, host := range request.Hosts {
		grant := memory.HostGrant + memory.Grant(strings.ToLower(host))
		t.grants = append(t.grants, grant)
		covered = covered && (s.allowlist.CoversHost(host) || s.memory.Has(grant))
	}
	if covered {
		s.journal.Pass(request.Event, &request.Call, journal.Allowlisted(journal.IO))
	}
	return t, covered
}

func (s *Session) try(t *trial, then func(allowed bool) intercept.Verdict) intercept.Verdict {
	if outcome, settled := s.score(t); settled {
		return then(s.settle(t, outcome))
	}
	return intercept.Later(func(ctx context.Context) intercept.Verdict { return then(s.hold(ctx, t)) })
}

func (s *Session) settle(t *trial, outcome journal.Outcome) (allowed bool) {
	t.log.Settle(t.scored, &t.decision, outcome, t.Clamp)
	return outcome.Allowed
}

// score asks the daemon, and settles all that needs no person.
func (s *Session) score(t *trial) (outcome journal.Outcome, settled bool) {
	t.log = s.journal.Begin(t.Event, t.Call, "")
	t.scored = s.contextOf(t)
	if err := s.evaluate(t); err != nil {
		t.decision = scoring.Decision{Action: scoring.Deny, Score: 10, Reason: "Daemon unreachable; operation denied for safety: " + err.Error()}
		s.reportDenial(t)
		return journal.Outcome{Word: "auto-deny", Stage: "infrastructure_failure"}, true
	}
	s.escalate(t)
	if s.watched.Load() {
		t.log.Announce(&t.decision)
	}
	switch t.decision.Action {
	case scoring.Allow:
		return automatic(true, "auto-allow"), true
	case scoring.Queue:
		return s.queue(t)
	}
	s.reportDenial(t)
	return automatic(false, "auto-deny"), true
}

func automatic(allowed bool, word string) journal.Outcome {
	return journal.Outcome{Allowed: allowed, Word: word, Stage: "proxy_scored"}
}

func (s *Session) contextOf(t *trial) *call.Context {
	program, _ := t.Event.Executable()
	cwd, _ := t.Event.Cwd()
	args, _ := t.Event.Args()
	var callerArgs []any
	for room := callerArguments; len(args) > 0 && room > 0; args = args[1:] {
		callerArgs, room = append(callerArgs, args[0][:min(len(args[0]), room)]), room-len(args[0])-1
	}
	arguments := map[string]any{"pid": t.Event.PID, "process": filepath.Base(program), "process_args": callerArgs, "cwd": cwd}
	if path, ok := t.Call.PrimaryPath(); ok {
		arguments["path"] = path
	}
	if t.SocketClass != "" {
		arguments["unix_socket_class"] = t.SocketClass
	}
	scored := call.NewContext(s.journal.PluginID(), s.journal.Session, withContentHash(t.Call), call.NewArguments(arguments))
	scored.TaskContext, scored.ProfileName = &s.journal.Project, s.profile.Name
	scored.SequenceNumber = s.sequence.Add(1)
	scored.SpawnProvenance, scored.ListenerPolicyMatch = t.provenance, t.Listener
	return scored
}

func (s *Session) evaluate(t *trial) (err error) {
	if t.decision, err = s.ask(t.scored); err != nil {
		return err
	}
	for _, c := range t.implied {
		if t.decision.Action == scoring.Deny {
			break
		}
		scored := *t.scored
		scored.Call = withContentHash(c)
		decision, err := s.ask(&scored)
		if err != nil {
			return err
		}
		if decision.Action != scoring.Allow && decision.Action != t.decision.Action {
			t.decision = decision
			t.decision.Reason += ", as " + c.String()
		}
	}
	// A decision that cannot be recorded is not acted on.
	return s.journal.Unrecordable()
}

func (s *Session) ask(scored *call.Context) (scoring.Decision, error) {
	evaluation, err := s.tainting.evaluate(s.daemon, scored)
	s.watched.Store(evaluation.Watched)
	if evaluation.Contained && !s.contained.Swap(true) {
		slog.Warn("the session is contained: from now on every call is scored", "after", journal.Excerpt(scored.Call.String(), noticeText))
	}
	return evaluation.Decision, err
}

func (s *Session) escalate(t *trial) {
	if t.Escalation.Reason == "" || t.decision.Action != scoring.Allow || s.approved(t.Escalation) {
		return
	}
	t.decision.Action, t.decision.Reason = scoring.Queue, t.Escalation.Reason
	t.log.Trace(t.Escalation.Stage, "queue", t.Escalation.Reason, &t.decision.Score)
}

func (s *Session) approved(e gate.Escalation) bool {
	return e.Approval != "" && !s.Contained() && s.memory.Has(approvalGrant(e))
}

func approvalGrant(e gate.Escalation) memory.Grant { return memory.Grant("approval:" + e.Approval) }

// queue settles a call that scored between the thresholds, unless it must be held.
func (s *Session) queue(t *trial) (outcome journal.Outcome, settled bool) {
	switch {
	case t.OnQueue == gate.RefuseQueued:
		s.inform(t)
		s.reportDenial(t)
		return automatic(false, "auto-deny"), true
	case t.OnQueue == gate.ForwardQueued, s.console.terminal == nil && s.options.AllowQueued && !t.firm():
		t.log.Queued()
		s.inform(t)
		return automatic(true, "auto-allow-log"), true
	case s.console.terminal == nil:
		if s.inform(t) {
			slog.Warn(headlessNotice, "call", journal.Excerpt(t.Call.String(), noticeText), "reason", t.decision.Reason)
		}
		return automatic(false, "auto-deny-headless"), true
	}
	t.log.Queued()
	return s.recall(t)
}

// firm reports whether --allow-queued must leave the call denied.
func (t *trial) firm() bool {
	return t.Escalation.Firm || slices.ContainsFunc(t.decision.Results, func(r filter.Result) bool {
		return r.Matched && r.Score > 0 && (r.Filter == "taint" || r.Filter == "session-containment")
	})
}

// inform files a call that the session settled by itself in the review queue,
// and reports whether it is news.
func (s *Session) inform(t *trial) bool {
	if !s.informed.first(t.Call.String()) {
		return false
	}
	item := s.itemFor(t)
	item.InformationalOnly = true
	if err := s.daemon.QueueItem(context.Background(), item); err != nil {
		slog.Warn("a queued call could not be filed in the digest", "error", err)
	}
	return true
}

func (s *Session) itemFor(t *trial) wire.Item {
	item := wire.NewItem(s.journal.Session, s.journal.PluginID(), string(t.Call.Type), journal.Excerpt(t.Call.Detail(), reviewText), t.decision.Score)
	item.DecisionReason, item.TaskContext = printable.UTF8(t.decision.Reason), &s.journal.Project
	for _, r := range t.decision.Results {
		if r.Matched {
			item.FilterBreakdown = append(item.FilterBreakdown, wire.FilterScore{
				FilterName: r.Filter, Score: r.Score, RuleID: r.RuleID, Message: journal.Excerpt(r.Message, noticeText),
			})
		}
	}
	return item
}

func (s *Session) reportDenial(t *trial) {
	if s.reported.first(t.Call.String()) {
		slog.Warn("denied", "call", journal.Excerpt(t.Call.String(), noticeText),
			"score", fmt.Sprintf("%.1f", t.decision.Score), "reason", journal.Excerpt(t.decision.Reason, noticeText))
	}
}
