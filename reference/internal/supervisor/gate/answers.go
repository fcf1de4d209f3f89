package gate

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"
	"time"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/supervisor/review"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/reputation"
)

const wholeSession = time.Duration(math.MaxInt64)

// recall settles a queued call by what the reviewer has already said.
func (g *Gate) recall(t *trial) (_ journal.Ending, settled bool) {
	for _, touch := range t.Files.All() {
		if rule := g.Memory.Blocked(touch); rule != "" {
			return journal.Ending{Outcome: wire.InBlockedDirectory, Reason: "blocked by session rule " + rule}, true
		}
	}
	allowed, found := g.Memory.Replay(t.identity())
	switch {
	case found && t.Escalation.Lasting && allowed:
		return ends(wire.ApprovedForSession), true
	case found && t.Escalation.Lasting:
		return ends(wire.RefusedForSession), true
	case found && !allowed:
		return ends(wire.RefusedBefore), true
	case found && !g.Contained():
		return ends(wire.ApprovedBefore), true
	}
	return journal.Ending{Outcome: wire.CoveredByAnswer, Reason: "covered by an earlier answer"}, g.granted(t)
}

// identity tells identical calls apart from merely similar ones. The printed
// form alone would not: it joins a command's arguments with spaces.
func (t *trial) identity() string {
	c := t.Call
	c.Args = nil
	return strings.Join(append([]string{string(c.Type), c.Detail(), t.Escalation.Approval}, t.Call.Args...), "\x00")
}

// granted reports whether an answer to another call covers this one.
func (g *Gate) granted(t *trial) bool {
	if t.SSHTarget != "" && t.Escalation.Reason == "" && g.Memory.Has(t.sshGrant()) {
		return true
	}
	if t.Escalation.Firm || t.Escalation.Reason != "" && len(t.Files.All()) == 0 {
		return g.Approved(t.Escalation) || g.Lifts(t.Escalation, t.Contested) || t.Contested.Path != "" && g.HasStandingGrant(t.Event, t.Contested)
	}
	inDirectory := len(t.Files.All()) > 0 && !slices.ContainsFunc(t.Files.All(), func(touch paths.Touch) bool {
		return !g.Memory.InAllowedDirectory(touch) && (t.Ruled || !g.Allowlist.CoversFile(touch))
	})
	// Containment suspends grants, but reading a directory that was opened on
	// purpose is what arms it: that grant would never cover a second file.
	if g.Contained() {
		return inDirectory && len(t.Files.All()) == 1 && !t.Files[0].Changes() && g.Memory.InAllowedDirectory(t.Files[0])
	}
	return inDirectory || g.Approved(t.Escalation) || g.Covers(&t.Request) || t.Program != "" && g.Memory.Has(t.commandGrant())
}

// grants lists what an approval allows for the session.
func (r *Request) grants() (grants []memory.Grant) {
	for _, host := range r.Hosts {
		grants = append(grants, hostGrant(host))
	}
	for _, touch := range r.Files.All() {
		grants = append(grants, memory.GrantsFor(touch)...)
	}
	if r.Program != "" {
		grants = append(grants, programGrant(r.Program))
	}
	return grants
}

func (t *trial) sshGrant() memory.Grant { return memory.Grant("ssh-egress:" + t.SSHTarget) }

func (t *trial) commandGrant() memory.Grant {
	return memory.CommandGrant + memory.Grant(fmt.Sprintf("%q", append([]string{t.Program}, t.Call.Args...)))
}

// rulesFor lists the rules by which later sessions would allow the call, or nothing if they could not be saved.
func (g *Gate) rulesFor(t *trial) []memory.Grant {
	detail := t.Call.Detail()
	if !t.Escalation.likeAScore() || journal.Excerpt(detail, reviewText) != detail ||
		slices.ContainsFunc(t.grants(), func(grant memory.Grant) bool { return !grant.Learnable() }) {
		return nil
	}
	if _, err := memory.Learned(g.Config.Paths.LearnedRules(), g.Profile.Scope()); err != nil {
		return nil
	}
	return t.grants()
}

// obey gives an answer its lasting effects.
func (g *Gate) obey(t *trial, answer review.Answer) journal.Ending {
	defer g.holds.answered.Flash()
	ending := reviewed(answer)
	if answer.Action == withdrawn {
		return ending
	}
	if answer.Action == timedOut {
		g.holds.timeouts.Add(1)
	} else {
		g.holds.timeouts.Store(0)
	}
	window := time.Duration(g.Config.Supervisor.DenyReplaySeconds) * time.Second
	if ending.Allowed() {
		window = time.Duration(g.Config.Supervisor.ApproveReplaySeconds) * time.Second
		g.grant(t)
	}
	if t.Escalation.Lasting && answer.Action != timedOut && answer.Action != cleared {
		window = wholeSession
	}
	g.Memory.Remember(t.identity(), ending.Allowed(), time.Now().Add(window))
	switch answer.Action {
	case review.Learn:
		g.learn(t, g.rulesFor(t))
	case wire.ActionAllowAlways:
		rules := g.rulesFor(t)
		if t.Program != "" && rules != nil {
			rules = []memory.Grant{t.commandGrant()} // this command, and not all that its program can do
		}
		g.learn(t, rules)
	case review.Grant:
		g.saveStandingGrant(t)
	case review.AllowDirectory, review.BlockDirectory:
		g.makeRule(t, answer)
	case review.Terminate:
		g.EndSession("terminated_by_reviewer")
	}
	g.teachReputation(t, answer.Action)
	return ending
}

func reviewed(answer review.Answer) journal.Ending {
	ending := journal.Ending{Outcome: wire.PersonRefused, Reason: string(answer.Action), Answer: string(answer.Action), By: answer.By}
	switch answer.Action {
	case review.Approve, review.Learn, review.Grant, wire.ActionAllowAlways, wire.ActionUnlockEgress:
		ending.Outcome = wire.PersonApproved
	case review.AllowDirectory:
		ending.Outcome = wire.PersonApprovedDirectory
	case review.BlockDirectory:
		ending.Outcome = wire.PersonBlockedDirectory
	case timedOut:
		ending.Outcome, ending.Reason = wire.TimedOut, "timeout"
	case cleared:
		ending.Outcome = wire.Cleared
	case withdrawn:
		ending.Outcome = wire.Withdrawn
	}
	return ending
}

func allows(action review.Action) bool { return reviewed(review.Answer{Action: action}).Allowed() }

// grant keeps an approved target allowed. Approving an escalation covers only
// what it names: one docker command is not every docker command.
func (g *Gate) grant(t *trial) {
	if t.SSHTarget != "" {
		g.Memory.Grant(t.sshGrant())
	}
	switch {
	case t.Escalation.Approval != "":
		g.Memory.Grant(approvalGrant(t.Escalation))
	case t.Escalation.likeAScore() || t.Escalation.Folder != "":
		g.Memory.Grant(t.grants()...)
	}
}

func (g *Gate) learn(t *trial, rules []memory.Grant) {
	if rules == nil {
		slog.Warn("allowed for this session only: a rule is never saved for such a target", "call", journal.Excerpt(t.Call.String(), noticeText))
		return
	}
	for _, grant := range rules {
		if err := memory.Learn(g.Config.Paths.LearnedRules(), g.Profile.Scope(), grant); err != nil {
			slog.Warn("allowed for this session only: the rule could not be saved", "error", err)
			return
		}
		t.log.AnnounceRule("learned", "Learned: "+string(grant), t.decision.Score)
	}
}

func (g *Gate) makeRule(t *trial, answer review.Answer) {
	rule, err := memory.ResolveScope(answer, g.Home)
	switch {
	case err != nil:
		slog.Warn("the answer applies to this call only", "error", err)
	case answer.Action == review.AllowDirectory:
		g.Memory.AllowDirectory(rule)
		t.log.AnnounceRule("scoped-allow", "Scoped: "+rule.Path, t.decision.Score)
	default:
		g.Memory.BlockDirectory(rule)
		t.log.AnnounceRule("scoped-deny", "Blocked: "+rule.Path, t.decision.Score)
	}
}

// teachReputation reports a person's answer. Silence teaches nothing.
func (g *Gate) teachReputation(t *trial, action review.Action) {
	observation := reputation.Observation{Keys: reputation.Keys(t.scored), Outcome: reputation.Denied(g.Config.Reputation.DenyWeight)}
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
	if err := g.Daemon.Observe(context.Background(), observation); err != nil {
		slog.Debug("the answer did not reach the reputation table", "error", err)
	}
}
