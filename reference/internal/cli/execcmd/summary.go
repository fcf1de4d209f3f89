package execcmd

import (
	"fmt"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/supervisor"
	"grith-conformance/reference/internal/wire/version"
)

// summary is the report that ends a session.
func summary(r supervisor.Result) string {
	stats := r.Stats
	flags := "No policy flags — every evaluated action stayed within policy"
	if stats.Queued+stats.Denied > 0 {
		flags = "Details: " + version.Command() + " audit"
	}
	if r.Restorable > 0 {
		flags += fmt.Sprintf("\n  %s from before the session deleted or overwritten. To restore: %s undo %s",
			app.Count(r.Restorable, "file"), version.Command(), shortID(r.ID))
	}
	return fmt.Sprintf(`
  ◆ grith  // SESSION REPORT
  Session: %s  ·  ID: %s  ·  Duration: %s
  Tool: %s  ·  Profile: %s
  %s syscalls watched, %s of them routine
  ✓  %s allowed     ◇  %s quarantined     ◆  %s denied
  %s
  What it did: %s sessions show %[2]s
`, printable.Line(r.ProjectName), shortID(r.ID), briefDuration(int64(r.Duration.Seconds())),
		printable.Line(r.ToolName), r.ProfileName, app.Grouped(stats.Intercepted), app.Grouped(stats.FilteredNoise),
		app.Grouped(stats.Allowed), app.Grouped(stats.Queued), app.Grouped(stats.Denied), flags, version.Command())
}

// briefDuration gives 12s, 6m, 3h5m or 2d21h.
func briefDuration(seconds int64) string {
	minutes, hours := seconds/60, seconds/3600
	switch {
	case minutes == 0:
		return fmt.Sprintf("%ds", seconds)
	case hours == 0:
		return fmt.Sprintf("%dm", minutes)
	case hours < 24:
		return fmt.Sprintf("%dh%dm", hours, minutes%60)
	}
	return fmt.Sprintf("%dd%dh", hours/24, hours%24)
}
