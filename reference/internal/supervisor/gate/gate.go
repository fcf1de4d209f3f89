// Package gate decides and records a session's calls. The packages that understand
// one family of calls say what a call is. A Gate then takes it through five steps:
// the shortcut of the allowlist, the daemon's score, an earlier answer recalled, a
// hold for a person, and the record.
package gate

import (
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/profile"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/supervisor/allowlist"
	"grith-conformance/reference/internal/supervisor/caller"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/supervisor/review"
)

// Gate is safe for concurrent use. Each method that takes a call counts and traces
// it. An event only names the caller, whose thread need not be stopped.
type Gate struct {
	// These are fixed before the tool's first call.
	Config      *config.Config
	Profile     profile.Profile
	Home        string
	AllowQueued bool
	Allowlist   *allowlist.Allowlist
	Daemon      *client.Client
	Journal     *journal.Journal
	// Prompter is nil in a session with nobody to ask.
	Prompter review.Prompter
	// EndSession kills the tool, noting why for the audit log.
	EndSession func(reason string)
	// Rehearsal, if set, scores in the place of Daemon, and nothing is filed for review.
	Rehearsal func(*call.Context) scoring.Decision

	Programs           caller.Programs
	Memory             memory.Memory
	contained, watched atomic.Bool
	sequence           atomic.Uint64
	reported, informed memory.Recent[string]
	tainting           taintingReads
	holds              holds
}

// New returns a Gate whose other exported fields the caller has yet to set.
func New(cfg *config.Config, p profile.Profile) *Gate {
	g := &Gate{Config: cfg, Profile: p, Home: paths.Canonical(cfg.Paths.Home)}
	g.reported.Window, g.informed.Window, g.holds.ending = time.Minute, time.Minute, make(chan struct{})
	return g
}

// Covers is the shortcut: a call needs no score if it is not escalated, the session
// is not contained, and each of its targets is allowlisted or granted.
func (g *Gate) Covers(r *Request) bool {
	return r.Escalation.Reason == "" && !g.Contained() && (len(r.Hosts) > 0 || r.Program != "" || len(r.Files.All()) > 0) &&
		(r.Program == "" || g.Allowlist.CoversProgram(r.Program) || g.Memory.Has(programGrant(r.Program))) &&
		!slices.ContainsFunc(r.Files.All(), func(t paths.Touch) bool { return !g.CoversFile(t, r.Ruled) }) &&
		!slices.ContainsFunc(r.Hosts, func(host string) bool { return !g.Allowlist.CoversHost(host) && !g.Memory.Has(hostGrant(host)) })
}

func hostGrant(host string) memory.Grant {
	return memory.HostGrant + memory.Grant(strings.ToLower(host))
}
func programGrant(path string) memory.Grant { return memory.ExecGrant + memory.Grant(path) }

// CoversFile is the session allowlist: the profile, what the reviewer has
// granted, and what the session itself has made in /tmp. A directory's grant
// spares a guarded file the review but not the score, so the filters still see it.
// Where a rule of the user's applies, only the reviewer's grants do.
func (g *Gate) CoversFile(t paths.Touch, ruled bool) bool {
	return !ruled && (g.Allowlist.CoversFile(t) || g.Memory.InTemporary(t.Path)) || g.Memory.Has(memory.GrantsFor(t)...) ||
		paths.Of(t.Path) < paths.Guarded && g.Memory.InAllowedDirectory(t)
}

// Shortcut records a call as allowed if Covers holds, and reports whether it does.
func (g *Gate) Shortcut(r *Request) bool {
	if !g.Covers(r) {
		return false
	}
	level := journal.IO
	if r.Program != "" {
		level = journal.Spawns
	}
	g.Journal.Pass(r.Event, &r.Call, journal.Allowlisted(level))
	return true
}

// Contained reports whether the session has touched a highly sensitive path,
// which switches the allowlist and the other shortcuts off until it ends.
func (g *Gate) Contained() bool { return g.contained.Load() }

// Pass allows a call as noise. c may be the zero Call.
func (g *Gate) Pass(ev *intercept.Event, c call.Call, reason string) intercept.Verdict {
	g.Journal.Pass(ev, &c, journal.Noise(reason, journal.All))
	return intercept.Allow()
}

// Note allows a call with no score, and leaves an audit record of it.
func (g *Gate) Note(ev *intercept.Event, c call.Call, finding journal.Finding) intercept.Verdict {
	g.Journal.Note(ev, c, finding)
	return intercept.Allow()
}

// Refuse denies a call with no score and no review.
func (g *Gate) Refuse(ev *intercept.Event, c call.Call, finding journal.Finding) intercept.Verdict {
	g.Journal.Begin(ev, c, finding.Subject).Refuse(finding)
	// Runtimes probe for io_uring and the like as a matter of course, so only the
	// refusal of a call with a target is worth the user's attention.
	if c.Type != "" && isNews(&g.reported, c) {
		slog.Warn("denied", "call", journal.Excerpt(c.String(), noticeText), "reason", finding.Reason)
	}
	return intercept.Deny()
}

// Withhold is Refuse with no notice, for a call that its program makes as a matter of course and does as well without.
func (g *Gate) Withhold(ev *intercept.Event, c call.Call, finding journal.Finding) intercept.Verdict {
	g.Journal.Begin(ev, c, "").Refuse(finding)
	return intercept.Deny()
}

// isNews keeps a tool that retries a refused call from flooding the review queue
// and the terminal. The audit log still has every attempt.
func isNews(seen *memory.Recent[string], c call.Call) bool {
	text := c.String()
	if text = text[:min(len(text), noticeText)]; seen.Covers(text) {
		return false
	}
	seen.Note(text)
	return true
}
