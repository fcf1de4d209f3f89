package workspace

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/regularfile"
)

// linkedWorktrees lists the worktrees of the repository that holds launch, the
// main one first. It reads git's own files: running git would cost more than
// the rest of a session's start, and would obey the repository's config.
//
// An earlier session could have written those files, so a worktree counts only
// if it points back at the repository and lies in the directory enclosing it.
func linkedWorktrees(launch, home string) []string {
	own, common := findRepository(launch)
	if common == "" {
		return nil
	}
	var roots []string
	repository := common
	if filepath.Base(common) == ".git" {
		repository = filepath.Dir(common)
		roots = append(roots, repository)
	}
	enclosing := filepath.Dir(repository)
	if paths.Within(home, enclosing) {
		return nil
	}
	registered := own == repository
	entries, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, entry := range entries {
		record := filepath.Join(common, "worktrees", entry.Name())
		marker := readPointer(filepath.Join(record, "gitdir"), "")
		if marker == "" || readPointer(marker, "gitdir:") != record || !paths.Within(marker, enclosing) {
			continue
		}
		roots = append(roots, filepath.Dir(marker))
		registered = registered || filepath.Dir(marker) == own
	}
	if !registered {
		return nil
	}
	return roots
}

// findRepository returns the top of the worktree holding dir, and the git
// directory that all of its repository's worktrees share.
func findRepository(dir string) (top, common string) {
	for ; dir != "/"; dir = filepath.Dir(dir) {
		marker := filepath.Join(dir, ".git")
		info, err := os.Lstat(marker)
		if err != nil {
			continue
		}
		if info.IsDir() {
			return dir, marker
		}
		record := readPointer(marker, "gitdir:")
		if record == "" {
			break
		}
		// A submodule's folder is not shared, and so names no other.
		return dir, cmp.Or(readPointer(filepath.Join(record, "commondir"), ""), record)
	}
	return "", ""
}

// GitFolder returns the folder in which git keeps the index of the working tree that holds dir, or "".
func GitFolder(dir string) string {
	top, common := findRepository(dir)
	if top == "" {
		return ""
	}
	return cmp.Or(readPointer(filepath.Join(top, ".git"), "gitdir:"), common)
}

// readPointer returns the canonical path that a one-line file of git's names, or "".
func readPointer(file, label string) string {
	f, _, err := regularfile.Open(file)
	if err != nil {
		return ""
	}
	defer f.Close()
	content, _ := io.ReadAll(io.LimitReader(f, syscall.PathMax))
	target, ok := strings.CutPrefix(string(content), label)
	if target = strings.TrimSpace(target); !ok || target == "" {
		return ""
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	canonical, _ := filepath.EvalSymlinks(target)
	return canonical
}
