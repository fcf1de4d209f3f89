package files

import (
	"context"
	"slices"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/protect"
)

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

func (j *Judge) unguards(from, to string) bool {
	// A secret that the allowlist covers could as well be copied.
	return j.Protections.Layout.Exposes(from) && paths.Of(to) < max(paths.Of(from), paths.Guarded) &&
		(paths.Of(from) < paths.Guarded || !j.Gate.Allowlist.CoversFile(paths.Touch{Path: from, Operations: paths.Read}) &&
			!j.Gate.Memory.InTemporary(from))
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
