package files

import (
	"slices"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/protect"
)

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
