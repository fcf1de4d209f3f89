// Package files says what a supervised program's file operations mean: which are
// refused, which are routine, and what the rest amount to when they are scored.
package files

import (
	"hash/maphash"
	"syscall"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/guard"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/supervisor/workspace"
)

// Judge decides the file operations of one session. It is safe for concurrent use.
type Judge struct {
	// These are fixed before the tool's first call.
	Gate          *gate.Gate
	Workspace     workspace.Workspace
	WorkspaceOnly bool
	Screen        *scoring.ReadScreen
	Fence         guard.Fence
	Tree          *intercept.Tree
	ToolTerminals []string

	aliases  *guard.Aliases
	batches  memory.Recent[descriptor]
	ordinary pathCache // reads that no rule matches: libraries and headers are opened over and over
	spree    spree
}

// New reads the disk. The caller has yet to set the other exported fields.
func New(g *gate.Gate, w workspace.Workspace) *Judge {
	j := &Judge{Gate: g, Workspace: w, aliases: guard.FindAliases(g.Home)}
	j.ordinary.seed = maphash.MakeSeed()
	if noise := g.Config.Supervisor.NoiseReduction; noise.BatchRapidReads {
		j.batches.Window = time.Duration(noise.BatchWindowMS) * time.Millisecond
	}
	j.spree.enabled, j.spree.home = g.Config.Supervisor.MassDestructionSignal, g.Home
	return j
}

// Decide answers a call if it is a file operation. The first step that has an answer
// wins: self-protection, blocked directories, the workspace boundary, noise, read-only
// handling, read batching, the allowlist, and last the daemon's score.
func (j *Judge) Decide(ev *intercept.Event) (verdict intercept.Verdict, isFile bool) {
	if f := new(fileCall); f.read(ev) {
		return j.decide(ev, f), true
	}
	return verdict, false
}

func (j *Judge) decide(ev *intercept.Event, actual *fileCall) intercept.Verdict {
	if actual.kind == call.DirCreate && actual.exists {
		// mkdir -p tries every ancestor, and gives up on any error but this one.
		j.Gate.Pass(ev, actual.call(), "existing directory")
		return intercept.Fail(syscall.EEXIST)
	}
	f := j.underGuardedNames(actual)
	c := f.call()
	for i, t := range actual.touches() {
		if finding, refused := j.Refuses(t, f.touched[i]); refused {
			return j.Gate.Refuse(ev, c, finding)
		}
	}
	if verdict, settled := j.processOrTerminal(ev, &f); settled {
		return verdict
	}
	if routine, ok := j.noise(ev, &f); ok {
		j.Gate.Journal.Pass(ev, &c, routine)
		return intercept.Allow()
	}
	request := gate.Request{Event: ev, Call: c, Files: f.touched, Escalation: j.escalation(&f)}
	if j.Gate.Shortcut(&request) {
		return intercept.Allow()
	}
	return j.score(request, *actual, f)
}

// underGuardedNames renames the paths that are aliases of a credential store.
// Removing an alias takes nothing from the store, so a delete keeps its path.
func (j *Judge) underGuardedNames(actual *fileCall) fileCall {
	f := *actual
	if f.kind != call.FileDelete {
		for i := range f.touches() {
			f.touched[i].Path = j.aliases.GuardedName(f.touched[i].Path)
		}
	}
	return f
}

// Refuses applies the controls that only ever take away. named is the touch
// under the name that guards it.
func (j *Judge) Refuses(t, named paths.Touch) (journal.Finding, bool) {
	if reason := j.Fence.Refuses(t); reason != "" {
		return journal.Finding{Event: "self_protection_denied", Reason: reason}, true
	}
	if rule := j.Gate.Memory.Blocked(t); rule != "" {
		return journal.Finding{Event: "scoped_deny_blocked", Reason: "blocked by session rule " + rule}, true
	}
	if j.WorkspaceOnly && !j.withinBoundary(t, named) {
		return journal.Finding{Event: "workspace_only_blocked", Reason: "outside the workspace: " + t.Path}, true
	}
	return journal.Finding{}, false
}

func (j *Judge) withinBoundary(t, named paths.Touch) bool {
	return j.Workspace.Holds(t.Path) || isSystemNoise(named) || !t.Changes() && workspace.SystemTree(t.Path) ||
		j.Gate.Allowlist.CoversFile(named) || j.Gate.Memory.Has(memory.GrantsFor(named)...) || j.Gate.Memory.InAllowedDirectory(named)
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

func (j *Judge) noise(ev *intercept.Event, f *fileCall) (journal.Routine, bool) {
	first := f.touched[0]
	if isNoise(first) && (f.count == 1 || isNoise(f.touched[1])) {
		return journal.Noise("noise path", journal.All), true
	}
	if f.onlyReads() && j.Gate.Config.Supervisor.NoiseReduction.IgnoreReadOnly {
		if !f.exists {
			return journal.Noise("nonexistent path", journal.IO), true
		}
		if !j.Gate.Contained() && j.ordinaryRead(first.Path) {
			return journal.Noise("read-only noise", journal.IO), true
		}
	}
	return journal.Noise("batched read", journal.IO), f.fd >= 0 && j.batches.Covers(descriptor{ev.PID, f.fd, first.Path})
}

// ordinaryRead reports whether a read needs no score.
//
// That includes a directory that is merely named like a secret. It would be
// allowed, but tainted, and then every compiler run on go/token or
// grpc/credentials would be held for naming a tainted path.
func (j *Judge) ordinaryRead(path string) bool {
	if j.ordinary.has(path) {
		return true
	}
	class := paths.Of(path)
	// The project is the cheaper test, and no rule applies to what it covers.
	if class == paths.Ordinary && (j.Gate.Allowlist.InProject(path) || !j.Screen.Worth(path)) {
		j.ordinary.add(path)
		return true
	}
	return class == paths.Sensitive && paths.IsDirectory(path) && j.Screen.Score(path) <= j.Gate.Config.Proxy.AutoAllowThreshold
}

// escalation finds the changes that need a person whatever they score.
func (j *Judge) escalation(f *fileCall) gate.Escalation {
	source, last := f.touched[0], f.touched[f.count-1]
	policy := func(t paths.Touch) bool { return t.Changes() && j.Fence.ProjectPolicy(t.Path, f.count == 2) }
	switch {
	case policy(last) || f.count == 2 && policy(source):
		return gate.Escalation{
			Reason: "change to the project's grith settings queued for review: later sessions would obey it",
			Stage:  "project_policy_escalation", Firm: true,
		}
	case f.renames() && (j.unguards(source.Path, last.Path) || f.exchange && j.unguards(last.Path, source.Path)):
		return gate.Escalation{
			Reason: "new name for a guarded file queued for review: it would no longer be recognised by its name",
			Stage:  "guarded_rename_escalation", Firm: true,
		}
	}
	return gate.Escalation{}
}

func (j *Judge) unguards(from, to string) bool {
	// A secret that the allowlist covers could as well be copied.
	return j.aliases.Exposes(from) && paths.Of(to) < max(paths.Of(from), paths.Guarded) &&
		(paths.Of(from) < paths.Guarded || !j.Gate.Allowlist.CoversFile(paths.Touch{Path: from, Operations: paths.Read}) &&
			!j.Gate.Memory.InTemporary(from))
}

// score takes copies, which keeps the routine path's values on the stack.
func (j *Judge) score(request gate.Request, actual, f fileCall) intercept.Verdict {
	request.Implied = j.impliedCalls(&f)
	source, last := actual.touched[0].Path, actual.touched[f.count-1].Path
	if request.Escalation.Reason == "" && f.kind == call.FileDelete && !j.Gate.Allowlist.Scratch(last) {
		request.Escalation = j.spree.observe(last)
	}
	return j.Gate.Judge(request, func(allowed bool) intercept.Verdict {
		if f.kind == call.FileDelete && request.Escalation.Approval != "" {
			j.spree.done()
		}
		if !allowed {
			return intercept.Deny()
		}
		if !f.exists && !f.onlyReads() && f.kind != call.FileDelete {
			j.Gate.Memory.ClaimTemporary(last)
		}
		switch {
		case f.fd >= 0 && j.batches.Window > 0:
			j.batches.Note(descriptor{request.Event.PID, f.fd, f.touched[0].Path})
		case f.renames():
			j.followRename(source, last)
			if f.exchange {
				j.followRename(last, source)
			}
		}
		return intercept.Allow()
	})
}

// followRename keeps the guard on what a new name would hide: a guarded file
// itself, or the secrets inside a directory that is moved to a routine place.
func (j *Judge) followRename(from, to string) {
	inside := paths.Touch{Path: to + "/.env", Operations: paths.Read}
	if j.unguards(from, to) || j.Gate.CoversFile(inside) && paths.IsDirectory(from) {
		j.aliases.Moved(from, to)
	}
}

// impliedCalls lists what a call amounts to beyond its own type, for which the
// filters look at one path and one operation only.
func (j *Judge) impliedCalls(f *fileCall) []call.Call {
	var implied []call.Call
	first := f.touched[0]
	exposed := f.renames() || f.kind == call.FileWrite && f.exists && first.Operations&paths.Read != 0
	read := paths.Touch{Path: first.Path, Operations: paths.Read}
	if f.kind == call.FileRename && paths.IsDirectory(read.Path) {
		read.Path += "/" // as the rules for a directory's contents spell it
	}
	if exposed && (paths.Of(read.Path) != paths.Ordinary || j.Screen.Worth(read.Path)) && !j.Gate.CoversFile(read) {
		implied = append(implied, call.Call{Type: call.FileRead, Path: read.Path})
	}
	for _, t := range f.touches() {
		if f.count == 2 && t.Operations&paths.Write != 0 && !j.Gate.CoversFile(t) {
			implied = append(implied, call.Call{Type: call.FileWrite, Path: t.Path})
		}
	}
	return implied
}
