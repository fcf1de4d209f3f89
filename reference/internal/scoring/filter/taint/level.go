package taint

import (
	"slices"
	"strings"
	"sync"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/paths"
)

// sources are the substrings that make a path sensitive, and the name by which meta-rules know each level's files.
var sources = sync.OnceValue(func() []source {
	marks := func(level string) []string { return paths.Select(func(p paths.Place) bool { return p.Taint == level }) }
	return []source{
		{call.TaintHigh, "ssh-key", marks("high")},
		{call.TaintMedium, "env-file", marks("medium")},
		{call.TaintLow, otherCategory, marks("low")},
	}
})

type source struct {
	level    call.Taint
	category string
	marks    []string
}

const otherCategory = "sensitive-file"

func isSensitive(path string) bool {
	level, _ := classify(path)
	return level != call.TaintNone
}

// classify gives the level that a path has by its name alone.
func classify(path string) (level call.Taint, category string) {
	path = strings.ToLower(path)
	for _, source := range sources() {
		if slices.ContainsFunc(source.marks, func(mark string) bool { return strings.Contains(path, mark) }) {
			return source.level, source.category
		}
	}
	return call.TaintNone, otherCategory
}
