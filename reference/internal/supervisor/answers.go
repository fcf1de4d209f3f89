package supervisor

import (
	"context"
	"log/slog"
	"math"
	"slices"
	"strings"
	"time"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/supervisor/review"
	"grith-conformance/reference/internal/wire/reputation"
)

const wholeSession = time.Duration(math.MaxInt64)

// recall settles a queued call by what the reviewer has already said.
func (s *Session) recall(t *trial) (outcome journal.Outcome, settled bool) {
	for _, touch := range t.touches {
		if rule := s.memory.Blocked(touch); rule != "" {
			return journal.Outcome{Word: "auto-deny", Stage: "scoped_deny_applied", Reason: "blocked by session rule " + rule}, true
		}
	}
	allowed, found := s.memory.Replay(t.identity())
	switch {
	case found && !allowed && !t.Escalation.Lasting:
		return journal.Outcome{Word: "deny-replay", Stage: "deny_replayed", Decision: "auto-deny"}, true
	case found && t.Escalation.Lasting:
		outcome = journal.Outcome{Allowed: allowed, Word: "control-socket-answer", Stage: "control_socket_answer_replayed", Decision: "auto-deny"}
		if allowed {
			outcome.Decision = "auto-allow"
		}
		return outcome, true
	case found && !s.Contained():
		return journal.Outcome{Allowed: true, Word: "approve-replay", Stage: "approve_replayed", Decision: "auto-allow"}, true
	case s.granted(t):
		return journal.Outcome{Allowed: true, Word: "auto-allow", Stage: "scope_drain_resolved", Reason: "covered by an earlier answer"}, true
	}
	return outcome, false
}

// identity tells identical calls apart from merely similar ones. The printed
// form alone would not: it joins a command's arguments with spaces.
func (t *trial) identity() string {
	c := t.Call
	c.Args = nil
	return strings.Join(append([]string{string(c.Type), c.Detail()}, t.Call.Args...), "\x00")
}

// granted reports whether an answer to another call covers this one.
func (s *Session) granted(t *trial) bool {
	if t.Escalation.Firm || t.Escalation.Reason != "" && len(t.touches) == 0 {
		return s.approved(t.Escalation)
	}
	inDirectory := len(t.touches) > 0 && !slices.ContainsFunc(t.touches, func(touch paths.Touch) bool {
		return !s.memory.InAllowedDirectory(touch) && !s.allowlist.CoversFile(touch)
	})
	// Containment suspends grants, but reading a directory that was opened on
	// purpose is what arms it: that grant would never cover a second file.
	if s.Contained() {
		return inDirectory && len(t.touches) == 1 && !t.touches[0].Changes() && s.memory.InAllowedDirectory(t.touches[0])
	}
	return inDirectory || s.approved(t.Escalation) || len(t.grants) > 0 && s.memory.Has(t.grants...)
}

func (t *trial) learnable() bool {
	return t.Escalation.Reason == "" && len(t.grants) > 0 &&
		!slices.ContainsFunc(t.grants, func(grant memory.Grant) bool { return !grant.Learnable() })
}

// obey gives an answer its lasting effects.
func (s *Session) obey(t *trial, answer review.Answer) journal.Outcome {
	outcome := reviewed(answer)
	if answer.Action == withdrawn {
		return outcome
	}
	window := time.Duration(s.config.Supervisor.DenyReplaySeconds) * time.Second
	if outcome.Allowed {
		window = time.Duration(s.config.Supervisor.ApproveReplaySeconds) * time.Second
		s.grant(t)
	}
	if t.Escalation.Lasting && answer.Action != timedOut && answer.Action != cleared {
		window = wholeSession
	}
	s.memory.Remember(t.identity(), outcome.Allowed, time.Now().Add(window))
	switch answer.Action {
	case review.Learn:
		s.learn(t)
	case review.AllowDirectory, review.BlockDirectory:
		s.makeRule(t, answer)
	case review.Terminate:
		s.end("terminated_by_reviewer")
	}
	s.teachReputation(t, answer.Action)
	return outcome
}

func reviewed(answer review.Answer) journal.Outcome {
	outcome := journal.Outcome{Word: "manual-deny", Stage: "denied", Reason: string(answer.Action)}
	if allows(answer.Action) {
		outcome.Allowed, outcome.Word, outcome.Stage = true, "manual-allow", "approved"
	}
	switch answer.Action {
	case review.AllowDirectory, review.BlockDirectory:
		outcome.Stage = string(answer.Action) + "_applied"
	case timedOut:
		outcome.Reason = "timeout"
	}
	return outcome
}

// grant keeps an approved target allowed. Approving an escalation covers only
// what it names: one docker command is not every docker command.
func (s *Session) grant(t *trial) {
	switch {
	case t.Escalation.Approval != "":
		s.memory.Grant(approvalGrant(t.Escalation))
	case t.Escalation.Reason == "":
		s.memory.Grant(t.grants...)
	}
}

func (s *Session) learn(t *trial) {
	if !t.learnable() {
		slog.Warn("allowed for this session only: a rule is never saved for such a target", "call", journal.Excerpt(t.Call.String(), noticeText))
		return
	}
	for _, grant := range t.grants {
		if err := memory.Learn(s.config.Paths.LearnedRules(), s.profile.Scope(), grant); err != nil {
			slog.Warn("allowed for this session only: the rule could not be saved", "error", err)
			return
		}
		t.log.AnnounceRule("learned", "Learned: "+string(grant), t.decision.Score)
	}
}

func (s *Session) makeRule(t *trial, answer review.Answer) {
	rule, err := memory.ResolveScope(answer, s.home)
	switch {
	case err != nil:
		slog.Warn("the answer applies to this call only", "error", err)
	case answer.Action == review.AllowDirectory:
		s.memory.AllowDirectory(rule)
		t.log.AnnounceRule("scoped-allow", "Scoped: "+rule.Path, t.decision.Score)
	default:
		s.memory.BlockDirectory(rule)
		t.log.AnnounceRule("scoped-deny", "Blocked: "+rule.Path, t.decision.Score)
	}
}

// teachReputation reports a person's answer. Silence teaches nothing.
func (s *Session) teachReputation(t *trial, action review.Action) {
	observation := reputation.Observation{Keys: reputation.Keys(t.scored), Outcome: reputation.Denied(s.config.Reputation.DenyWeight)}
	switch {
	case action == timedOut || action == cleared:
		return
	case action == review.Learn:
		observation.Outcome = reputation.ApprovedAndSaved
	case action == review.Terminate:
		observation.Outcome = reputation.DeniedAndStopped
	case allows(action):
		observation.Outcome = reputation.Approved
	}
	if err := s.daemon.Observe(context.Background(), observation); err != nil {
		slog.Debug("the answer did not reach the reputation table", "error", err)
	}
}
