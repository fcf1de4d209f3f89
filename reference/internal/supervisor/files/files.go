// Package files says what a supervised program's file operations mean: which are
// refused, which are routine, and what the rest amount to when they are scored.
package files

import (
	"context"
	"slices"
	"syscall"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/policy"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/guard"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/supervisor/protect"
	"grith-conformance/reference/internal/supervisor/workspace"
)

// Judge decides the file operations of one session. It is safe for concurrent use.
type Judge struct {
	// These are fixed before the tool's first call.
	Gate          *gate.Gate
	Workspace     workspace.Workspace
	WorkspaceOnly bool
	Screen        policy.Screen
	Fence         guard.Fence
	Tree          *intercept.Tree
	ToolTerminals []string
	Protections   *protect.Protections

	batches memory.Recent[descriptor]
	worth   paths.Memo[bool] // of Screen.Worth
	spree   spree
	editing memory.Recent[byProcess] // the files whose opening in an editor a person has approved
	written memory.Recent[byProcess] // the guarded files that git has just checked out
}

// New returns a Judge whose other exported fields the caller has yet to set.
func New(g *gate.Gate, w workspace.Workspace, p *protect.Protections) *Judge {
	j := &Judge{Gate: g, Workspace: w, Protections: p}
	if noise := g.Config.Supervisor.NoiseReduction; noise.BatchRapidReads {
		j.batches.Window = time.Duration(noise.BatchWindowMS) * time.Millisecond
	}
	j.spree.enabled, j.spree.home = g.Config.Supervisor.MassDestructionSignal, g.Home
	return j
}

// Decide answers a call if it is a file operation. The first step that has an answer
// wins: self-protection, blocked directories, the workspace boundary, the protections,
// standing grants, noise, the allowlist, and last the daemon's score, less what is known to be harmless.
func (j *Judge) Decide(ev *intercept.Event) (verdict intercept.Verdict, isFile bool) {
	if f := new(fileCall); f.read(ev) {
		return j.decide(ev, f), true
	}
	return verdict, false
}

func (j *Judge) decide(ev *intercept.Event, f *fileCall) intercept.Verdict {
	if f.needsNewName && f.exists {
		// mkdir -p tries every ancestor, mv tries a folder's own name before it moves a file into it, and bubblewrap
		// tries to create each mount point. None would change anything, and all give up on any error but this one.
		j.Gate.Pass(ev, f.call(), "existing directory")
		return intercept.Fail(syscall.EEXIST)
	}
	if furnishesSandbox(ev) {
		return j.Gate.Pass(ev, f.call(), "a sandbox's own tmpfs")
	}
	actual := protect.Call{Event: ev, Files: f.touched, Exists: f.exists}
	for i, t := range actual.Files.All() {
		actual.At[i] = j.Protections.Layout.Locate(t.Path)
		// From here on a file goes by the name that guards it. Removing an alias takes nothing from the store.
		if f.kind == call.FileDelete {
			actual.At[i].Guarded = t.Path
		}
		f.touched[i].Path = actual.At[i].Guarded
	}
	request := gate.Request{Event: ev, Call: f.call(), Files: f.touched}
	for i, t := range actual.Files.All() {
		finding, refused := j.Refuses(t, f.touched[i])
		if refused && finding.Event == outsideWorkspace && f.onlyReads() && !f.exists {
			// Agents look for settings in every folder above the project, and some give up on any other error.
			j.Gate.Pass(ev, request.Call, "nonexistent path")
			return intercept.Fail(syscall.ENOENT)
		} else if refused {
			return j.Gate.Refuse(ev, request.Call, finding)
		}
	}
	if verdict, settled := j.processOrTerminal(ev, f); settled {
		return verdict
	}
	if use, ok := j.Protections.KeyringUse(&actual); ok && !j.isRuled(f) {
		return j.useKeyring(request.Call, actual, use)
	}
	finding := j.Protections.Check(&actual)
	if finding.Withheld {
		return j.Gate.Withhold(ev, request.Call, journal.Finding{Event: finding.Stage, Reason: finding.Refusal()})
	}
	request.Escalation, request.Contested, request.Ruled = finding.Escalation, finding.Contested, j.isRuled(f)
	if finding.Reason != "" && !request.Ruled && j.makesMountPoint(&actual, f.needsNewName) {
		j.Gate.Note(ev, request.Call, journal.Finding{Event: "mount_point", Reason: "allowed with no score: a sandbox's mount point, which is kept empty"})
		return intercept.CreateEmpty(ev)
	}
	if j.needsNoScore(&request, &actual, f) {
		return j.run(&actual, false)
	}
	if f.opensForContent() && !request.Ruled && isUnreadable(ev, actual.Files[0].Path) {
		// Failing it here leaves no moment in which the file's mode could change.
		j.Gate.Withhold(ev, request.Call, journal.Finding{Event: "unreadable_file", Reason: "refused with no score: the file's permissions forbid it"})
		return intercept.Fail(syscall.EACCES)
	}
	return j.weigh(request, actual, *f, finding.Answered)
}

// needsNoScore records a call as allowed if one of the local answers allows it. It may escalate the request instead.
func (j *Judge) needsNoScore(request *gate.Request, actual *protect.Call, f *fileCall) bool {
	if j.changesPolicy(f) {
		request.Escalation, request.Contested = gate.Escalation{
			Reason: "change to the project's grith settings queued for review: later sessions would obey it",
			Stage:  "project_policy_escalation", Firm: true,
		}, paths.Touch{}
		return false
	}
	protected := request.Escalation.Reason != ""
	if !protected && j.hasStandingGrant(request) {
		j.Gate.Note(request.Event, request.Call, journal.Finding{Event: "standing_grant", Reason: "allowed by a standing grant, with no score"})
		return true
	}
	if !protected && !request.Ruled {
		if routine, ok := j.noise(request.Event, f); ok {
			j.Gate.Journal.Pass(request.Event, &request.Call, routine)
			return true
		}
		if actual.IsOwnSignIn() && !j.Gate.Contained() && !j.Gate.Allowlist.DeclaresReadOnly(f.touched[f.count-1].Path) {
			j.Gate.Journal.Pass(request.Event, &request.Call, journal.Allowlisted(journal.IO))
			return true
		}
	}
	if source, last := f.touched[0].Path, f.touched[1].Path; f.renames() && (j.unguards(source, last) || f.exchange && j.unguards(last, source)) {
		request.Escalation, request.Contested = gate.Escalation{
			Reason: "new name for a guarded file queued for review: it would no longer be recognised by its name",
			Stage:  "guarded_rename_escalation", Firm: true,
		}, paths.Touch{}
	}
	return j.Gate.Shortcut(request)
}

// isRuled reports whether a rule of the user's covers the call, or reading what it renames.
func (j *Judge) isRuled(f *fileCall) bool {
	for _, t := range f.touches() {
		if j.Screen.Ruled(t, j.Gate.Allowlist.InProject(t.Path)) {
			return true
		}
	}
	return f.renames() && j.Screen.Ruled(f.exposed(), false)
}

// hasStandingGrant reports whether the caller has one for a path of the call, and needs no more for the other.
func (j *Judge) hasStandingGrant(request *gate.Request) (granted bool) {
	for _, t := range request.Files.All() {
		if j.Gate.HasStandingGrant(request.Event, t) {
			granted = true
		} else if request.Files[1].Path == "" || !j.Gate.CoversFile(t, request.Ruled) {
			return false
		}
	}
	return granted
}

// slowCopy is the size from which keeping a file is done aside, so that other calls do not wait for it.
const slowCopy = 1 << 20

// run lets an allowed call go ahead, once undo has what it would destroy. reviewed says that a person has been told of
// a protection, and will take the loss.
func (j *Judge) run(actual *protect.Call, reviewed bool) intercept.Verdict {
	casualties := j.Protections.Casualties(actual)
	if casualties == nil {
		j.Protections.Allowed(actual)
		return intercept.Allow()
	}
	c := *actual
	keep := func(context.Context) intercept.Verdict {
		if lost := j.Protections.Keep(&c, casualties); lost.Reason != "" && !reviewed {
			var f fileCall
			f.read(c.Event)
			return j.Gate.Refuse(c.Event, f.call(), journal.Finding{Event: lost.Stage, Reason: lost.Refusal()})
		}
		j.Protections.Allowed(&c)
		return intercept.Allow()
	}
	if slices.ContainsFunc(casualties, func(c protect.Casualty) bool { return c.Size > slowCopy }) {
		return intercept.Later(keep)
	}
	return keep(context.Background())
}

const outsideWorkspace = "workspace_only_blocked"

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
		return journal.Finding{Event: outsideWorkspace, Reason: "outside the workspace: " + t.Path}, true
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
	class := paths.Of(path)
	if class == paths.Ordinary {
		// The project is the cheaper test, and no built-in rule applies to what it covers.
		return j.Gate.Allowlist.InProject(path) || !j.worth.Of(path, j.Screen.Worth)
	}
	return class == paths.Sensitive && paths.IsDirectory(path) && j.Screen.Score(path) <= j.Gate.Config.Proxy.AutoAllowThreshold
}

// changesPolicy reports whether the call could change the project's own settings or rules for grith.
func (j *Judge) changesPolicy(f *fileCall) bool {
	return slices.ContainsFunc(f.touches(), func(t paths.Touch) bool { return t.Changes() && j.Fence.ProjectPolicy(t.Path, f.count == 2) })
}

func (j *Judge) unguards(from, to string) bool {
	// A secret that the allowlist covers could as well be copied.
	return j.Protections.Layout.Exposes(from) && paths.Of(to) < max(paths.Of(from), paths.Guarded) &&
		(paths.Of(from) < paths.Guarded || !j.Gate.Allowlist.CoversFile(paths.Touch{Path: from, Operations: paths.Read}) &&
			!j.Gate.Memory.InTemporary(from))
}

// weigh decides a call that is not routine. It takes copies, which keeps the routine path's values on the stack.
func (j *Judge) weigh(request gate.Request, actual protect.Call, f fileCall, answered func(allowed bool)) intercept.Verdict {
	harmless := j.harmless(&request, &actual, &f)
	if harmless != "" {
		request.Discount, request.NoContent = gate.Discount{Why: harmless, Covers: goesByName}, true
	} else {
		request.Implied, request.NoContent = j.impliedCalls(&f, request.Ruled), f.yieldsNothing(actual.Files[0].Path)
	}
	if request.Escalation.Reason == "" {
		if uncovered := slices.IndexFunc(f.touches(), func(t paths.Touch) bool { return !j.Gate.CoversFile(t, request.Ruled) }); uncovered >= 0 {
			request.Contested = f.touched[uncovered]
		}
		if f.kind == call.FileDelete && f.exists && j.isLoss(&actual) {
			request.Escalation = j.spree.observe()
		}
	}
	edit := j.beginsEdit(&actual, &f)
	if edit {
		request.Rider = "An approval also lets this editor save the file"
	}
	return j.Gate.Judge(request, func(allowed bool) intercept.Verdict {
		if answered != nil {
			answered(allowed)
		}
		if f.kind == call.FileDelete && request.Escalation.Approval != "" {
			j.spree.done()
		}
		if !allowed {
			return intercept.Deny()
		}
		if j.readsSource(&request) {
			j.Protections.HasReadSource.Store(true)
		}
		if edit && j.mayRead(f.touched[0].Path) {
			j.editing.Note(byProcess{request.Event.PID, f.touched[0].Path})
		}
		if f.fd >= 0 && j.batches.Window > 0 {
			j.batches.Note(descriptor{request.Event.PID, f.fd, f.touched[0].Path})
		}
		verdict := j.proceed(&actual, &f, request.Escalation.Protects)
		if harmless != "" {
			j.noteWritten(&actual, &f)
		}
		return verdict
	})
}

// readsSource reports whether a call is scored as a read that opens the containment window.
func (j *Judge) readsSource(request *gate.Request) bool {
	isRead := func(c call.Call) bool { return c.Type == call.FileRead && j.Screen.OpensWindow(c.Path) }
	return !request.NoContent && (isRead(request.Call) || slices.ContainsFunc(request.Implied, isRead))
}

// isLoss reports whether a deletion counts towards a mass deletion.
func (j *Judge) isLoss(actual *protect.Call) bool {
	path := actual.Files[0].Path
	return j.spree.watches(path) && !j.Gate.Allowlist.Scratch(path) && !j.Protections.IsMade(path) && !j.isGitTidying(actual.Event, path)
}

// proceed is run for a call that was not routine, and so may have made an entry of /tmp or hidden a guarded file.
func (j *Judge) proceed(actual *protect.Call, f *fileCall, reviewed bool) intercept.Verdict {
	source, last := actual.Files[0].Path, actual.Files[f.count-1].Path
	if !f.exists && !f.onlyReads() && f.kind != call.FileDelete {
		j.Gate.Memory.ClaimTemporary(last)
	}
	if f.renames() {
		j.followRename(source, last)
		if f.exchange {
			j.followRename(last, source)
		}
	}
	return j.run(actual, reviewed)
}

// followRename keeps the guard on what a new name would hide: a guarded file
// itself, or the secrets inside a directory that is moved to a routine place.
func (j *Judge) followRename(from, to string) {
	inside := paths.Touch{Path: to + "/.env", Operations: paths.Read}
	if j.unguards(from, to) || j.Gate.CoversFile(inside, false) && paths.IsDirectory(from) {
		j.Protections.Layout.Moved(from, to)
	}
}

// impliedCalls lists what a call amounts to beyond its own type, for which the
// filters look at one path and one operation only.
func (j *Judge) impliedCalls(f *fileCall, ruled bool) []call.Call {
	var implied []call.Call
	first := f.touched[0]
	exposed := f.renames() || f.kind == call.FileWrite && f.exists && first.Operations&paths.Read != 0
	read := f.exposed()
	if exposed && (paths.Of(read.Path) != paths.Ordinary || j.Screen.Worth(read.Path)) && !j.Gate.CoversFile(read, ruled) {
		implied = append(implied, call.Call{Type: call.FileRead, Path: read.Path})
	}
	for _, t := range f.touches() {
		if f.count == 2 && t.Operations&paths.Write != 0 && !j.Gate.CoversFile(t, ruled) {
			implied = append(implied, call.Call{Type: call.FileWrite, Path: t.Path})
		}
	}
	return implied
}
