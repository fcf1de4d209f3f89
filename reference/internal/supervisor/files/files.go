// Package files says what a supervised program's file operations mean: which are
// refused, which are routine, and what the rest amount to when they are scored.
package files

import (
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
	"grith-conformance/reference/internal/wire"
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
			j.Gate.Pass(ev, request.Call, wire.ReasonNonexistent)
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

// isRuled reports whether a rule of the user's covers the call, or reading what it renames.
func (j *Judge) isRuled(f *fileCall) bool {
	for _, t := range f.touches() {
		if j.Screen.Ruled(t, j.Gate.Allowlist.InProject(t.Path)) {
			return true
		}
	}
	return f.renames() && j.Screen.Ruled(f.exposed(), false)
}
