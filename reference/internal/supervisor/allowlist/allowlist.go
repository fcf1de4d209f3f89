// Package allowlist turns a profile into the calls that its session makes
// without a score. It is fixed before the tool starts, so the tool cannot add to
// it by planting a file, and reading it takes no lock.
package allowlist

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/profile"
	"grith-conformance/reference/internal/supervisor/provenance"
	"grith-conformance/reference/internal/supervisor/workspace"
)

// Allowlist takes resolved paths.
type Allowlist struct {
	places    profile.Places
	project   []string
	routine   []profile.Pattern
	scratch   []profile.Pattern
	declared  []string // the read-only paths, also those that did not exist
	readOnly  []string
	patterns  []string
	commands  map[string]bool
	execRoots []string
	hosts     []string
}

// New expands the profile for a workspace, looking its commands up in $PATH.
func New(p profile.Profile, home string, w workspace.Workspace) *Allowlist {
	a := &Allowlist{
		places:   profile.Places{Home: home, Project: w.Launch},
		patterns: p.ReadOnlyPatterns,
		commands: findCommands(p.Commands),
		hosts:    slices.Concat(p.Destinations, p.ListenAddresses),
	}
	for _, entry := range p.Paths {
		if !strings.HasPrefix(entry, profile.ProjectVariable) {
			a.routine = append(a.routine, a.places.Tree(entry))
		} else if !w.Broad {
			a.project = w.Roots()
		}
	}
	for _, entry := range p.ScratchRoots {
		a.scratch = append(a.scratch, a.places.Tree(entry))
	}
	for _, entry := range p.ReadOnlyPaths {
		path := a.places.Expand(entry)
		a.declared = append(a.declared, path)
		if _, err := os.Stat(path); err == nil {
			a.readOnly = append(a.readOnly, path, paths.Canonical(path))
		}
	}
	for _, entry := range p.ExecRoots {
		roots, _ := filepath.Glob(strings.TrimSuffix(a.places.Expand(entry), "/"))
		for _, root := range roots {
			a.execRoots = append(a.execRoots, paths.Canonical(root))
		}
	}
	return a
}

// findCommands returns the canonical path of each name's first match in $PATH.
// Resolving the directories once spares a session's start some 400 syscalls.
func findCommands(names []string) map[string]bool {
	var dirs []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if dir, err := filepath.EvalSymlinks(dir); err == nil && filepath.IsAbs(dir) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	found := make(map[string]bool, len(names))
	for _, name := range names {
		for _, dir := range dirs {
			if path, ok := program(filepath.Join(dir, name)); ok {
				found[path] = true
				break
			}
		}
	}
	return found
}

func program(path string) (canonical string, ok bool) {
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&os.ModeSymlink != 0 {
		path = paths.Canonical(path)
		info, err = os.Stat(path)
	}
	return path, err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

// CoversFile reports whether the profile declares the touch routine. A prefix
// never covers a credential store, nor a secret inside the project; only a
// read-only entry, which names its file, can.
func (a *Allowlist) CoversFile(t paths.Touch) bool {
	class := paths.Of(t.Path)
	if a.InProject(t.Path) {
		if class < paths.Guarded {
			return true
		}
	} else if class < paths.Credential && holds(a.routine, t.Path) {
		return true
	}
	return !t.Changes() && a.NamesForReading(t.Path)
}

// NamesForReading reports whether one of the profile's read-only entries names the file.
func (a *Allowlist) NamesForReading(path string) bool {
	return slices.Contains(a.readOnly, path) ||
		slices.ContainsFunc(a.patterns, func(entry string) bool { return a.places.MatchesFile(entry, path) })
}

// DeclaresReadOnly reports whether the profile has a read-only entry for the file, even one that covers nothing.
func (a *Allowlist) DeclaresReadOnly(path string) bool { return slices.Contains(a.declared, path) }

// InProject reports whether a path is in one of the trusted project roots.
func (a *Allowlist) InProject(path string) bool { return paths.WithinAny(path, a.project) }

// Scratch reports whether deleting many files at path is ordinary housekeeping.
func (a *Allowlist) Scratch(path string) bool {
	return holds(a.scratch, path) || holds(a.routine, path) || a.InProject(path)
}

func holds(trees []profile.Pattern, path string) bool {
	return slices.ContainsFunc(trees, func(tree profile.Pattern) bool { return tree.Holds(path) })
}

// CoversProgram reports whether a program is a routine command or lies under an
// exec root, and nobody but root or the user could have put it there.
func (a *Allowlist) CoversProgram(path string) bool {
	return (a.commands[path] || a.ExecRoot(path) != "") && provenance.SafelyOwned(path)
}

// ExecRoot returns the exec root that holds a program, or "".
func (a *Allowlist) ExecRoot(path string) string {
	for _, root := range a.execRoots {
		if paths.Within(path, root) {
			return root
		}
	}
	return ""
}

// ExecRoots lists the exec roots that exist.
func (a *Allowlist) ExecRoots() []string { return a.execRoots }

// CoversHost reports whether a name is a routine destination or a subdomain of
// one, or an address is a routine listen address.
func (a *Allowlist) CoversHost(host string) bool {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	return slices.ContainsFunc(a.hosts, func(entry string) bool {
		return host == entry || strings.HasSuffix(host, "."+entry)
	})
}
