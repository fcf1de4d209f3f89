// Package workspace works out, once at the start of a session, which directories
// make up the project: the launch directory, its repository's worktrees and the
// configured extra roots. It also says what --workspace-only lets through.
package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/spec/tables"
)

var (
	limit       = tables.Numbers("supervisor-limits")
	systemTrees = tables.Column("system-trees", "pattern")
)

// Workspace holds canonical directories.
type Workspace struct {
	Launch string
	// Broad is set when the launch directory is /, the home or an ancestor of
	// it. Trusting that as a project would trust everything the user owns.
	Broad bool
	Extra []string
	// GitDir is the folder that the worktrees of the launch directory's repository share, or "".
	GitDir string
	// Warnings explain each root that was refused.
	Warnings []string
}

// Resolve builds the workspace. launch and home are canonical.
func Resolve(launch, home string, worktrees bool, additional []string) Workspace {
	w := Workspace{Launch: launch, Broad: paths.Within(home, launch)}
	_, w.GitDir = findRepository(launch)
	for _, root := range additional {
		root = strings.Replace(paths.ExpandHome(root, home), "${HOME}", home, 1)
		if !filepath.IsAbs(root) {
			root = filepath.Join(launch, root)
		}
		if err := w.add(root, home); err != nil {
			w.Warnings = append(w.Warnings, fmt.Sprintf("additional project root %s is ignored: %v", root, err))
		}
	}
	if worktrees && !w.Broad {
		for _, root := range linkedWorktrees(launch, home) {
			if err := w.add(root, home); err != nil {
				w.Warnings = append(w.Warnings, fmt.Sprintf("worktree %s is not trusted: %v", root, err))
			}
		}
	}
	return w
}

func (w *Workspace) add(root, home string) error {
	root, err := filepath.EvalSymlinks(root)
	switch {
	case err != nil:
		return err
	case root == w.Launch || slices.Contains(w.Extra, root):
		return nil
	case paths.Within(home, root):
		return errors.New("it holds the whole home directory")
	case isPrivateDirectory(root):
		return errors.New("it lies in a credential or settings directory")
	case len(w.Extra) == int(limit("extra-roots")):
		return fmt.Errorf("there are already %d roots", len(w.Extra))
	}
	w.Extra = append(w.Extra, root)
	return nil
}

func isPrivateDirectory(root string) bool {
	return paths.Through(strings.ToLower(root), paths.Select(func(p paths.Place) bool { return p.NeverRoot }))
}

// Roots lists every directory of the workspace, the launch directory first.
func (w Workspace) Roots() []string { return append([]string{w.Launch}, w.Extra...) }

// Holds reports whether a resolved path is inside the workspace.
func (w Workspace) Holds(path string) bool {
	return paths.Within(path, w.Launch) || paths.WithinAny(path, w.Extra)
}

// SystemTree reports whether a path is in one of the trees that programs must
// read in order to run at all: binaries, libraries, settings and the resolver's.
func SystemTree(path string) bool { return paths.MatchesAny(path+"/", systemTrees()) }
