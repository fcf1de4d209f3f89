package files

import (
	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/protect"
	"grith-conformance/reference/internal/wire"
)

// useKeyring asks about GnuPG's use of its folder as a whole. Call by call, its lock files alone would score a denial.
func (j *Judge) useKeyring(c call.Call, actual protect.Call, use protect.KeyringUse) intercept.Verdict {
	if !actual.Exists && c.Type == call.FileRead {
		return j.Gate.Pass(actual.Event, c, wire.ReasonNonexistent)
	}
	if j.Protections.MayUse(use) {
		j.Gate.Note(actual.Event, c, journal.Finding{Event: "keyring_use", Reason: "allowed with no score: a person has let this command use the keyring"})
		return j.run(&actual, false)
	}
	request := gate.Request{
		Event: actual.Event, Call: call.Call{Type: call.FileRead, Path: use.Folder.Path},
		Escalation: use.Escalation, Contested: use.Folder, NoContent: true,
	}
	return j.Gate.Judge(request, func(allowed bool) intercept.Verdict {
		if !allowed {
			return intercept.Deny()
		}
		return j.run(&actual, false)
	})
}
