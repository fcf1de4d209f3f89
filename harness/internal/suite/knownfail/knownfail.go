// Package knownfail reads and writes lists of scenarios that an implementation is expected to fail.
//
// Each line holds a pattern, then # and the reason. A line that starts with # is a comment.
package knownfail

import (
	"fmt"
	"slices"
	"strings"

	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/suite"
)

const (
	versionPrefix = "# grith-known-failing:"
	formatVersion = "1"
)

// Entry is one line of a list.
type Entry struct {
	Pattern suite.Pattern
	Reason  string
	Source  string
	line    int
}

// List is the entries of one file.
type List []Entry

// Parse reads a list. One with no version line is of the first format.
func Parse(name, text string) (List, error) {
	var list List
	for index, line := range strings.Split(text, "\n") {
		source := fmt.Sprintf("%s:%d", name, index+1)
		if version, found := strings.CutPrefix(strings.TrimSpace(line), versionPrefix); found && strings.TrimSpace(version) != formatVersion {
			return nil, fmt.Errorf("%s: list format %q; this release reads format %s", source, strings.TrimSpace(version), formatVersion)
		}
		pattern, reason, _ := strings.Cut(line, "#")
		switch words := strings.Fields(pattern); len(words) {
		case 0:
		case 1:
			if reason = strings.TrimSpace(reason); reason == "" {
				reason = "no reason given"
			}
			list = append(list, Entry{Pattern: suite.NewPattern(words[0]), Reason: reason, Source: source, line: index})
		default:
			return nil, fmt.Errorf("%s: want one id or glob, then # and the reason", source)
		}
	}
	return list, nil
}

// Mark sets KnownFailure on a listed result. A broken prerequisite is never excused.
func (l List) Mark(result *report.Result) {
	index := slices.IndexFunc(l, func(entry Entry) bool { return entry.Pattern.Matches(result.ID, result.Requirements) })
	if index >= 0 && !result.NotRun {
		result.KnownFailure = l[index].Reason
	}
}

// Stale describes the entries that match none of the suite's scenarios, selected or not.
func (l List) Stale(scenarios []suite.Scenario) []string {
	var stale []string
	for _, entry := range l {
		if !slices.ContainsFunc(scenarios, func(s suite.Scenario) bool { return entry.Pattern.Matches(s.ID, s.Requirements) }) {
			stale = append(stale, fmt.Sprintf("%s: %s matches no scenario", entry.Source, entry.Pattern.Text))
		}
	}
	return stale
}
