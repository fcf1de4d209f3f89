package heuristic

import (
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/pathname"
	"grith-conformance/spec/tables"
)

// The groups that the choice of a winner treats specially.
const (
	etc        = "etc"
	nssStore   = "nss-store"
	secretWord = "secret-word"
)

var (
	places = sync.OnceValue(func() *paths.Index {
		return paths.NewIndex(func(p paths.Place) bool { return p.Heuristic != "" })
	})
	systemCommands    = tables.Column("system-commands", "command")
	browserNeighbours = tables.Column("browser-neighbours", "name")
)

// groupsAt returns the group of each place that a folded path is at.
func groupsAt(folded string) (groups []string) {
	for place := range places().At(folded, false) {
		groups = append(groups, place.Heuristic)
	}
	return groups
}

// at reports whether the path is at one of the places of a group.
func (s *subject) at(group string) bool { return slices.Contains(s.groups, group) }

// in reports whether the path belongs to a group. For most groups, being at one of their places is all it takes.
func (s *subject) in(group string) bool {
	switch group {
	case "etc-secret":
		return s.at(etc) && (s.at(group) || s.isHostKey())
	case "process-memory":
		return s.isProcessMemory()
	case "credential-directory":
		return s.at(group) && !s.readsSSHSettings()
	case "command-directory":
		return s.at(group) && slices.Contains(systemCommands(), s.name)
	case "browser-store":
		return s.at(group) || s.at("browser-shared-name") && s.hasSecondSign()
	case "key":
		if original, ok := paths.CutBackupSuffix(s.name); ok {
			return slices.Contains(groupsAt(original), group)
		}
	case secretWord:
		return paths.HasSecretWord(paths.Base(strings.ReplaceAll(s.given, `\`, "/"))) &&
			!paths.HasHarmlessExtension(s.name) && !s.isMigration() && !pathname.InOpaqueTree(s.given)
	}
	return s.at(group)
}

func (s *subject) isHostKey() bool {
	return strings.HasSuffix(s.path, "_key") && strings.Contains(s.path, "/ssh/") && strings.Contains(s.path, "ssh_host")
}

// isProcessMemory also covers /proc/<pid>/task/<tid>/, which shows the same bytes.
func (s *subject) isProcessMemory() bool {
	if !filter.OneOf(s.name, "environ", "mem") {
		return false
	}
	rest, ok := cutNumbered(s.path, "/proc/")
	if inThread, isThread := cutNumbered(rest, "/task/"); isThread {
		rest = inThread
	}
	return ok && rest == "/"+s.name
}

// readsSSHSettings spots the three files that every git fetch over SSH reads. They hold no secret.
func (s *subject) readsSSHSettings() bool {
	return s.operation == pathname.Read && filter.OneOf(s.name, "config", "known_hosts", "known_hosts2") &&
		strings.Contains(s.path, "/.ssh/")
}

// hasSecondSign reports whether a name that projects use too, such as Cookies, is a browser's file here.
func (s *subject) hasSecondSign() bool {
	isBeside := func(neighbour string) bool {
		_, err := os.Lstat(path.Join(path.Dir(s.given), neighbour))
		return err == nil
	}
	return (s.at("browser-profile") || s.operation.Changes() && !s.createsDir || slices.ContainsFunc(browserNeighbours(), isBeside)) &&
		!pathname.InOpaqueTree(s.given)
}

func (s *subject) isMigration() bool {
	rest, numbered := cutNumbered(s.name, "")
	return path.Ext(s.name) == ".sql" &&
		(numbered && filter.StartsWithAny(rest, "-", "_") || strings.Contains("/"+s.path, "/migrations/"))
}

// cutNumbered removes prefix and the number that must follow it.
func cutNumbered(text, prefix string) (string, bool) {
	numbered, ok := strings.CutPrefix(text, prefix)
	rest := strings.TrimLeft(numbered, "0123456789")
	return rest, ok && rest != numbered
}
