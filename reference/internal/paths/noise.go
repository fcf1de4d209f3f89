package paths

import (
	"slices"

	"grith-conformance/spec/tables"
)

type noiseRow struct {
	Group    string   `toml:"group"`
	Patterns []string `toml:"patterns"`
}

var noiseRows = tables.Rows[noiseRow]("noise-paths")

func isNoise(group, path string) bool {
	return slices.Contains(sortOf(path).noise, group)
}

// matchNoise returns the group of each row that a path matches.
func matchNoise(path string) (groups []string) {
	for _, row := range noiseRows() {
		if MatchesAny(path, row.Patterns) {
			groups = append(groups, row.Group)
		}
	}
	return groups
}

// Plumbing reports whether a path belongs to the kernel's interfaces or the CA
// certificates, which every program uses in every way without comment.
func Plumbing(path string) bool { return isNoise("plumbing", path) }

// SystemSettings reports whether a path is one of the system files that the C
// library, the loader and package tools read at every start. Only reading them
// is noise: /etc/ld.so.preload and /etc/passwd are among them.
func SystemSettings(path string) bool { return isNoise("settings", path) }

// Cache reports whether a path is in one of the shared places that programs
// rewrite as they run.
func Cache(path string) bool { return isNoise("cache", path) }

// Bytecode reports whether a path is Python's cache of a compiled module.
func Bytecode(path string) bool { return isNoise("bytecode", path) }
