package files

import (
	"slices"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/protect"
	"grith-conformance/reference/internal/wire"
)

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
		return journal.Noise(wire.ReasonNoisePath, journal.All), true
	}
	if f.onlyReads() && j.Gate.Config.Supervisor.NoiseReduction.IgnoreReadOnly {
		if !f.exists {
			return journal.Noise(wire.ReasonNonexistent, journal.IO), true
		}
		if !j.Gate.Contained() && j.ordinaryRead(first.Path) {
			return journal.Noise(wire.ReasonOrdinaryRead, journal.IO), true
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
