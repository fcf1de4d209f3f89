package profile

import (
	"path/filepath"
	"strings"

	"grith-conformance/reference/internal/paths"
)

// Places gives the canonical values of the variables in a profile's paths.
type Places struct{ Home, Project string }

// Expand replaces the variable, or the ~, that starts an entry.
func (p Places) Expand(entry string) string {
	if rest, ok := strings.CutPrefix(entry, HomeVariable); ok {
		return strings.TrimSuffix(p.Home, "/") + rest
	}
	if rest, ok := strings.CutPrefix(entry, ProjectVariable); ok {
		return strings.TrimSuffix(p.Project, "/") + rest
	}
	return paths.ExpandHome(entry, strings.TrimSuffix(p.Home, "/"))
}

// Pattern is an expanded path entry of a profile.
type Pattern struct {
	prefix string // the text before any wildcard
	glob   string // the rest, if a wildcard stands before the end
	open   bool   // the entry ended in a bare *, so any text may follow the prefix
}

// Tree reads a routine path or an exec root. "DIR/**", "DIR/*", "DIR/" and "DIR"
// all mean that directory and everything in it, but no sibling whose name starts
// alike; "TEXT*" means every path that starts with the text.
func (p Places) Tree(entry string) Pattern {
	trimmed := strings.TrimRight(entry, "*")
	open := trimmed != entry && !strings.HasSuffix(trimmed, "/")
	trimmed = strings.TrimSuffix(trimmed, "/")
	literal, wild, isGlob := strings.Cut(trimmed, "*")
	pattern := Pattern{prefix: p.Expand(literal), open: open}
	if isGlob {
		pattern.glob = "*" + wild
	}
	return pattern
}

// Holds reports whether a resolved path is in the tree.
func (p Pattern) Holds(path string) bool {
	rest, ok := strings.CutPrefix(path, p.prefix)
	if !ok || p.glob == "" {
		return ok && (p.open || rest == "" || rest[0] == '/')
	}
	end := 0
	for range strings.Count(p.glob, "/") + 1 {
		next := strings.IndexByte(rest[min(end+1, len(rest)):], '/')
		if next < 0 {
			end = len(rest)
			break
		}
		end += next + 1
	}
	matched, _ := filepath.Match(p.glob, rest[:end])
	return matched
}

// MatchesFile reports whether a path matches a read-only entry, in which a *
// stays within one segment.
func (p Places) MatchesFile(entry, path string) bool {
	literal, _, _ := strings.Cut(entry, "*")
	rest, ok := strings.CutPrefix(path, p.Expand(literal))
	if !ok {
		return false
	}
	matched, _ := filepath.Match(entry[len(literal):], rest)
	return matched
}
