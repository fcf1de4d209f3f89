package files

import (
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/supervisor/workspace"
)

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
