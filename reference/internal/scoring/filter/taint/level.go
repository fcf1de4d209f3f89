package taint

import (
	"slices"
	"strings"

	"grith-conformance/reference/internal/call"
)

// sources are the substrings that make a path sensitive, and the name by which meta-rules know each level's files.
var sources = []struct {
	level    call.Taint
	category string
	marks    []string
}{
	{call.TaintHigh, "ssh-key", []string{".ssh", "id_rsa", "id_ed25519", "private_key", "shadow"}},
	{call.TaintMedium, "env-file", []string{".env", ".aws", ".gnupg", "credentials", "secrets", ".kube/config"}},
	{call.TaintLow, otherCategory, []string{
		"token", "passwd", ".netrc", ".npmrc", ".pypirc", ".docker/config.json", ".bash_history", ".zsh_history",
	}},
}

const otherCategory = "sensitive-file"

func isSensitive(path string) bool {
	level, _ := classify(path)
	return level != call.TaintNone
}

// classify gives the level that a path has by its name alone.
func classify(path string) (level call.Taint, category string) {
	path = strings.ToLower(path)
	for _, source := range sources {
		if slices.ContainsFunc(source.marks, func(mark string) bool { return strings.Contains(path, mark) }) {
			return source.level, source.category
		}
	}
	return call.TaintNone, otherCategory
}
