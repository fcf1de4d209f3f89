// Package guard keeps a supervised tool away from the supervisor's own files.
package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
)

// Own describes the supervisor's side of the fence. Paths are absolute.
type Own struct {
	// Files are the directories and files that the tool may not change.
	Files []string
	// Secrets are those that it may not open at all: with one it could answer a review.
	Secrets []string
	// Records are the directories and files whose content it may not read: the logs, the canaries, and what undo keeps.
	Records []string
	// Processes lists those whose memory and descriptors are closed to it. It is
	// asked each time, since the daemon may be restarted.
	Processes func() []int
}

// Fence answers for Own. It never changes, so it needs no lock.
type Fence struct {
	own    Own
	launch string
}

// NewFence guards each path both as given and as it resolves now.
func NewFence(own Own, launch string) Fence {
	own.Files = withCanonical(slices.Concat(own.Files, own.Secrets, own.Records))
	own.Secrets, own.Records = withCanonical(own.Secrets), withCanonical(own.Records)
	return Fence{own, launch}
}

func withCanonical(files []string) []string {
	files = slices.DeleteFunc(slices.Clone(files), func(path string) bool { return path == "" })
	for _, path := range slices.Clone(files) {
		files = append(files, paths.Canonical(path))
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Refuses returns why the touch is never allowed, or "".
func (f Fence) Refuses(t paths.Touch) string {
	if t.Changes() && (paths.WithinAny(t.Path, f.own.Files) || inGrithConfig(t.Path) || f.movesOwnFile(t)) {
		return "write to grith config denied — self-protection"
	}
	// A search of the home may still walk through the folders.
	if paths.WithinAny(t.Path, f.own.Records) && !paths.IsDirectory(t.Path) {
		return "read of grith's records denied — self-protection"
	}
	pid, file, isProcess := paths.ProcessFile(t.Path)
	if slices.Contains(f.own.Secrets, t.Path) ||
		isProcess && (file == "mem" || strings.HasPrefix(file, "fd/")) && f.Protects(pid) {
		return "access to grith's credentials denied — self-protection"
	}
	return ""
}

func (f Fence) movesOwnFile(t paths.Touch) bool {
	return t.Operations&paths.Delete != 0 &&
		slices.ContainsFunc(f.own.Files, func(file string) bool { return paths.Within(file, t.Path) })
}

func inGrithConfig(path string) bool {
	path = strings.ToLower(path)
	return strings.Contains(path, "/.config/grith/") || strings.Contains(path, "/config/grith/")
}

// Protects reports whether id is a thread of the supervisor or the daemon.
func (f Fence) Protects(id int) bool {
	return slices.ContainsFunc(f.own.Processes(), func(pid int) bool { return isThreadOf(id, pid) })
}

// ProjectPolicy reports whether a change to path could alter the project's own
// layer of settings or filter rules, which later sessions and daemons obey.
// These are ordinary files of a repository, so they are reviewed, not refused.
// replaced says that the call puts a whole directory or a link at path.
func (f Fence) ProjectPolicy(path string, replaced bool) bool {
	dir, name := filepath.Split(path)
	switch {
	case replaced && (name == ".grith" || filter.EndsWithAny(path+"/", additionsDirs...) || strings.HasSuffix(path, "/config/filters") ||
		name == "config" && paths.Within(f.launch, filepath.Clean(dir))):
		return true
	case strings.HasSuffix(dir, "/config/filters/"):
		return slices.Contains(rulefile.Names(), name)
	}
	return name == "config.toml" && strings.HasSuffix(dir, "/.grith/") || filter.EndsWithAny(dir, additionsDirs...) && rulefile.IsTOML(name)
}

var additionsDirs = []string{"/.grith/rules.d/", "/config/filters/rules.d/"}

func isThreadOf(id, pid int) bool {
	_, err := os.Stat(fmt.Sprintf("/proc/%d/task/%d", pid, id))
	return err == nil
}
