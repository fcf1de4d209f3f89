package knownfail

import (
	"fmt"
	"slices"
	"strings"

	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/suite"
)

// Update returns the text of a list after a run, and changes only what the run judged. A scenario that passed leaves the
// list, and one that newly failed is added at its end. Every other entry, reason and comment stays as it is.
//
// An entry that covers a passed scenario gives way to one for each other scenario that it covers. That needs all, the
// suite's scenarios, selected or not. Where all is nil, such an entry is kept, unless it names the passed scenario alone.
func Update(name, text string, results []report.Result, all []suite.Scenario) ([]byte, error) {
	list, err := Parse(name, text)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		text = versionPrefix + " " + formatVersion
	}
	lines := slices.Collect(strings.Lines(strings.TrimSuffix(text, "\n") + "\n"))
	passed := map[string]bool{}
	for _, result := range results {
		passed[result.ID] = result.Status == report.Passed
	}
	for _, entry := range list {
		coversAPass := slices.ContainsFunc(results, func(r report.Result) bool { return passed[r.ID] && entry.Pattern.Matches(r.ID, r.Requirements) })
		if !coversAPass || all == nil && !passed[entry.Pattern.Text] {
			continue
		}
		lines[entry.line] = ""
		for _, scenario := range suite.Matching(all, entry.Pattern.Text) {
			if !passed[scenario.ID] {
				lines[entry.line] += line(scenario.ID, entry.Reason)
			}
		}
	}
	for _, result := range results {
		listed := slices.ContainsFunc(list, func(entry Entry) bool { return entry.Pattern.Matches(result.ID, result.Requirements) })
		if result.Status == report.Failed && !result.NotRun && !listed {
			lines = append(lines, line(result.ID, reasonFor(result)))
		}
	}
	return []byte(strings.Join(lines, "")), nil
}

func line(id, reason string) string {
	// An id has spaces or a # only from the name of its file, and an entry cannot hold them.
	return fmt.Sprintf("%s  # %s\n", strings.NewReplacer(" ", "*", "#", "*").Replace(id), reason)
}

func reasonFor(result report.Result) string {
	if result.KnownFailure != "" {
		return result.KnownFailure
	}
	words := strings.Fields(report.Plain(result.Message))
	return strings.Join(words[:min(len(words), 20)], " ")
}
