package taint

import (
	"strings"
	"sync"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/spec/tables"
)

// levelRules names a level's category of files, and the rule that it gives to each kind of call.
type levelRules struct {
	Level       string `toml:"level"`
	Category    string `toml:"category"`
	WithBody    string `toml:"with_body"`
	WithoutBody string `toml:"without_body"`
	Connect     string `toml:"connect"`
	AnyCommand  string `toml:"any_command"`
}

var (
	rule    = filter.Findings("taint-rules")
	limit   = tables.Numbers("taint-limits")
	rulesAt = tables.Index("taint-levels", func(l levelRules) string { return l.Level })

	// marks are the substrings that give a path each level.
	marks = sync.OnceValue(func() (marks [call.TaintHigh + 1][]string) {
		for level := call.TaintLow; level <= call.TaintHigh; level++ {
			marks[level] = paths.Select(func(p paths.Place) bool { return strings.EqualFold(p.Taint, level.String()) })
		}
		return marks
	})
)

// classify gives the level that a path has by its name alone.
func classify(path string) call.Taint {
	path = strings.ToLower(path)
	level := call.TaintHigh
	for level > call.TaintNone && !filter.ContainsAny(path, marks()[level]...) {
		level--
	}
	return level
}

// ByName reports whether a scored call on path would taint its session.
func ByName(path string) bool { return classify(path) != call.TaintNone }

// categoryOf names the kind of secret in a tainted file. One that only inherits its taint has the lowest level's.
func categoryOf(path string) string {
	return rulesAt(max(classify(path), call.TaintLow).String()).Category
}

// Categories lists the names by which a meta-rule can ask for a kind of secret.
func Categories() (names []string) {
	for level := call.TaintHigh; level > call.TaintNone; level-- {
		names = append(names, rulesAt(level.String()).Category)
	}
	return names
}
