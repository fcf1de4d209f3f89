package supervisor

import (
	"os"
	"slices"
	"syscall"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/supervisor/workspace"
)

// file answers a file operation. The first step that has an answer wins:
// self-protection, blocked directories, the workspace boundary, noise, read-only
// handling, read batching, the allowlist, and last the daemon's score.
func (s *Session) file(ev *intercept.Event, actual *fileCall) intercept.Verdict {
	if actual.kind == call.DirCreate && actual.exists {
		// mkdir -p tries every ancestor, and gives up on any error but this one.
		s.Pass(ev, actual.call(), "existing directory")
		return intercept.Fail(syscall.EEXIST)
	}
	f := s.underGuardedNames(actual)
	c := f.call()
	for i, t := range actual.touches() {
		if finding, refused := s.refuses(t, f.touched[i]); refused {
			return s.Refuse(ev, c, finding)
		}
	}
	if verdict, settled := s.processOrTerminal(ev, &f); settled {
		return verdict
	}
	if routine, ok := s.routineFile(ev, &f); ok {
		return s.pass(ev, &c, routine)
	}
	return s.scoreFile(ev, *actual, f)
}

// underGuardedNames renames the paths that are aliases of a credential store.
// Removing an alias takes nothing from the store, so a delete keeps its path.
func (s *Session) underGuardedNames(actual *fileCall) fileCall {
	f := *actual
	if f.kind != call.FileDelete {
		for i := range f.touches() {
			f.touched[i].Path = s.aliases.GuardedName(f.touched[i].Path)
		}
	}
	return f
}

// refuses applies the controls that only ever take away. named is the touch
// under the name that guards it.
func (s *Session) refuses(t, named paths.Touch) (gate.Finding, bool) {
	if reason := s.fence.Refuses(t); reason != "" {
		return gate.Finding{Event: "self_protection_denied", Reason: reason}, true
	}
	if rule := s.memory.Blocked(t); rule != "" {
		return gate.Finding{Event: "scoped_deny_blocked", Reason: "blocked by session rule " + rule}, true
	}
	if s.workspaceOnly && !s.withinBoundary(t, named) {
		return gate.Finding{Event: "workspace_only_blocked", Reason: "outside the workspace: " + t.Path}, true
	}
	return gate.Finding{}, false
}

func (s *Session) withinBoundary(t, named paths.Touch) bool {
	return s.workspace.Holds(t.Path) || isSystemNoise(named) || !t.Changes() && workspace.SystemTree(t.Path) ||
		s.allowlist.CoversFile(named) || s.memory.Has(memory.GrantsFor(named)...) || s.memory.InAllowedDirectory(named)
}

// isSystemNoise leaves out credential stores wherever they lie, and the secrets
// of a project that lives in a cache directory.
func isSystemNoise(t paths.Touch) bool {
	return (paths.Plumbing(t.Path) || paths.Cache(t.Path) || !t.Changes() && paths.SystemSettings(t.Path)) &&
		paths.Of(t.Path) < paths.Guarded
}

func isNoise(t paths.Touch) bool {
	return isSystemNoise(t) || paths.Bytecode(t.Path) && paths.Of(t.Path) < paths.Guarded
}

func (s *Session) routineFile(ev *intercept.Event, f *fileCall) (journal.Routine, bool) {
	first := f.touched[0]
	if isNoise(first) && (f.count == 1 || isNoise(f.touched[1])) {
		return journal.Noise("noise path", journal.All), true
	}
	contained := s.Contained()
	if f.onlyReads() && s.config.Supervisor.NoiseReduction.IgnoreReadOnly {
		if !f.exists {
			return journal.Noise("nonexistent path", journal.IO), true
		}
		if !contained && s.ordinaryRead(first.Path) {
			return journal.Noise("read-only noise", journal.IO), true
		}
	}
	if f.fd >= 0 && s.batches.covers(descriptor{ev.PID, f.fd, first.Path}) {
		return journal.Noise("batched read", journal.IO), true
	}
	covered := !contained && s.coversFile(first) && (f.count == 1 || s.coversFile(f.touched[1]))
	return journal.Allowlisted(journal.IO), covered && s.fileEscalation(f).Reason == ""
}

// ordinaryRead reports whether a read needs no score.
//
// That includes a directory that is merely named like a secret. It would be
// allowed, but tainted, and then every compiler run on go/token or
// grpc/credentials would be held for naming a tainted path.
func (s *Session) ordinaryRead(path string) bool {
	if s.ordinary.has(path) {
		return true
	}
	class := paths.Of(path)
	// The project is the cheaper test, and no rule applies to what it covers.
	if class == paths.Ordinary && (s.allowlist.InProject(path) || !s.readScreen.Worth(path)) {
		s.ordinary.add(path)
		return true
	}
	return class == paths.Sensitive && isDirectory(path) && s.readScreen.Score(path) <= s.config.Proxy.AutoAllowThreshold
}

// worthReading reports whether a read of path could be held or denied.
func (s *Session) worthReading(path string) bool {
	return paths.Of(path) != paths.Ordinary || s.readScreen.Worth(path)
}

// coversFile is the session allowlist: the profile, what the reviewer has
// granted, and what the session itself has made in /tmp. A directory's grant
// spares a guarded file the review but not the score, so the filters still see it.
func (s *Session) coversFile(t paths.Touch) bool {
	return s.allowlist.CoversFile(t) || s.temporary.holds(t.Path) || s.memory.Has(memory.GrantsFor(t)...) ||
		paths.Of(t.Path) < paths.Guarded && s.memory.InAllowedDirectory(t)
}

// fileEscalation finds the changes that need a person whatever they score.
func (s *Session) fileEscalation(f *fileCall) gate.Escalation {
	source, last := f.touched[0], f.touched[f.count-1]
	policy := func(t paths.Touch) bool { return t.Changes() && s.fence.ProjectPolicy(t.Path, f.count == 2) }
	switch {
	case policy(last) || f.count == 2 && policy(source):
		return gate.Escalation{
			Reason: "change to the project's grith settings queued for review: later sessions would obey it",
			Stage:  "project_policy_escalation", Firm: true,
		}
	case f.renames() && (s.unguards(source.Path, last.Path) || f.exchange && s.unguards(last.Path, source.Path)):
		return gate.Escalation{
			Reason: "new name for a guarded file queued for review: it would no longer be recognised by its name",
			Stage:  "guarded_rename_escalation", Firm: true,
		}
	}
	return gate.Escalation{}
}

func (s *Session) unguards(from, to string) bool {
	// A secret that the allowlist covers could as well be copied.
	return s.aliases.Exposes(from) && paths.Of(to) < max(paths.Of(from), paths.Guarded) &&
		(paths.Of(from) < paths.Guarded || !s.allowlist.CoversFile(paths.Touch{Path: from, Operations: paths.Read}) &&
			!s.temporary.holds(from))
}

// scoreFile takes copies, which keeps the routine path's values on the stack.
func (s *Session) scoreFile(ev *intercept.Event, actual, f fileCall) intercept.Verdict {
	t := &trial{touches: slices.Clone(f.touches()), implied: s.impliedCalls(&f)}
	t.Request = gate.Request{Event: ev, Call: f.call(), Escalation: s.fileEscalation(&f)}
	for _, touch := range t.touches {
		t.grants = append(t.grants, memory.GrantsFor(touch)...)
	}
	source, last := actual.touched[0].Path, actual.touched[f.count-1].Path
	if t.Escalation.Reason == "" && f.kind == call.FileDelete && !s.allowlist.Scratch(last) {
		t.Escalation = s.spree.observe(last)
	}
	return s.try(t, func(allowed bool) intercept.Verdict {
		if f.kind == call.FileDelete && t.Escalation.Approval != "" {
			s.spree.done()
		}
		if !allowed {
			return intercept.Deny()
		}
		if !f.exists && !f.onlyReads() && f.kind != call.FileDelete {
			s.temporary.claim(last)
		}
		switch {
		case f.fd >= 0:
			s.batches.note(descriptor{ev.PID, f.fd, f.touched[0].Path})
		case f.renames():
			s.followRename(source, last)
			if f.exchange {
				s.followRename(last, source)
			}
		}
		return intercept.Allow()
	})
}

// followRename keeps the guard on what a new name would hide: a guarded file
// itself, or the secrets inside a directory that is moved to a routine place.
func (s *Session) followRename(from, to string) {
	inside := paths.Touch{Path: to + "/.env", Operations: paths.Read}
	if s.unguards(from, to) || s.coversFile(inside) && isDirectory(from) {
		s.aliases.Moved(from, to)
	}
}

func isDirectory(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// impliedCalls lists what a call amounts to beyond its own type, for which the
// filters look at one path and one operation only.
func (s *Session) impliedCalls(f *fileCall) []call.Call {
	var implied []call.Call
	first := f.touched[0]
	exposed := f.renames() || f.kind == call.FileWrite && f.exists && first.Operations&paths.Read != 0
	read := paths.Touch{Path: first.Path, Operations: paths.Read}
	if f.kind == call.FileRename && isDirectory(read.Path) {
		read.Path += "/" // as the rules for a directory's contents spell it
	}
	if exposed && s.worthReading(read.Path) && !s.coversFile(read) {
		implied = append(implied, call.Call{Type: call.FileRead, Path: read.Path})
	}
	for _, t := range f.touches() {
		if f.count == 2 && t.Operations&paths.Write != 0 && !s.coversFile(t) {
			implied = append(implied, call.Call{Type: call.FileWrite, Path: t.Path})
		}
	}
	return implied
}
