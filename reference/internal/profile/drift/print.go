package drift

import (
	"fmt"
	"maps"
	"slices"
)

// Lines lays the report out below its two heading lines. Values come from a
// trace, so the caller must make each line safe for a terminal.
func (r Report) Lines() []string {
	lines := []string{
		"",
		fmt.Sprintf("Events analyzed: %d", r.Approved+r.Denied+r.Other),
		fmt.Sprintf("  Approved: %d  Denied: %d  Other: %d", r.Approved, r.Denied, r.Other),
	}
	section := func(title string, body []string) {
		if len(body) > 0 {
			lines = append(lines, "", title)
		}
		for _, line := range body {
			lines = append(lines, "  "+line)
		}
	}
	var candidates []string
	for _, field := range slices.Sorted(maps.Keys(r.Candidates)) {
		candidates = append(candidates, field+":")
		for _, value := range r.Candidates[field] {
			candidates = append(candidates, "  + "+value)
		}
	}
	section(fmt.Sprintf("Remote Overlay Candidates (%d):", len(candidates)-len(r.Candidates)), candidates)
	section(fmt.Sprintf("Bundled-Profile Changes Required (%d):", len(r.Bundled)), r.Bundled)
	section(fmt.Sprintf("Manual Review Required (%d):", len(r.Manual)), r.Manual)
	section("Unused Existing Entries (observed 0 times):", r.Unused)
	return lines
}
