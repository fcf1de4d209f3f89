package drift

import (
	"cmp"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/profile"
	"grith-conformance/reference/internal/profile/forensics"
)

// Propose returns the lines which, appended to the user's profiles, make routine what the session had to score or refuse.
// An entry for a call that was refused is commented out, so that no attack is allowed by appending them unread.
func Propose(p profile.Profile, places profile.Places, events []forensics.Event) []string {
	c := comparison{profile: p, places: places, used: map[entry]bool{}}
	refused := map[string]map[string]bool{} // by field, and then by value
	for _, event := range events {
		allowed := strings.Contains(event.Decision, "allow")
		if event.Protected || allowed && !event.Scored {
			continue
		}
		if e := c.entryFor(event.Subject); e.value != "" && !strings.ContainsFunc(e.value, needsEscape) {
			if refused[e.field] == nil {
				refused[e.field] = map[string]bool{}
			}
			refused[e.field][e.value] = refused[e.field][e.value] || !allowed
		}
	}
	if len(refused) == 0 {
		return nil
	}
	lines := []string{"", "[[profiles]]", fmt.Sprintf("name = %q", p.Name)}
	for _, field := range slices.Sorted(maps.Keys(refused)) {
		lines = append(lines, field+" = [")
		for _, value := range slices.Sorted(maps.Keys(refused[field])) {
			form := "  %q,"
			if refused[field][value] {
				form = "  # %q, # refused in that session"
			}
			lines = append(lines, fmt.Sprintf(form, value))
		}
		lines = append(lines, "]")
	}
	return lines
}

func needsEscape(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\[?`, r) }

// entryFor returns the entry that would cover a call, if the profile has none and there is one without a fault. A read
// gets none: an ordinary one needs none, and a secret is for a grant.
func (c *comparison) entryFor(s forensics.Subject) entry {
	switch s.Kind {
	case "FileWrite", "FileAppend", "FileDelete", "FileRename", "FileChmod", "DirCreate":
		path := c.withVariable(s.Path)
		if routinePathFault(path) == "" && !strings.Contains(path, "*") && !c.match(fieldPaths, c.profile.Paths, s.Path, c.inTree) {
			return entry{fieldPaths, toolFolder(path)}
		}
	case "DnsQuery", "NetConnect":
		name := strings.TrimSuffix(cmp.Or(s.Domain, s.DNSName), ".")
		covers := func(host string) bool { return strings.HasSuffix("."+name, "."+host) }
		if destinationFault(name) == "" && !slices.ContainsFunc(c.profile.Destinations, covers) {
			return entry{fieldDestinations, name}
		}
	case "ProcessSpawn":
		name := filepath.Base(s.SpawnPath)
		found, err := exec.LookPath(name)
		if err == nil && paths.Canonical(found) == s.SpawnPath && commandFault(name) == "" && !slices.Contains(c.profile.Commands, name) {
			return entry{fieldCommands, name}
		}
	}
	return entry{}
}

// sharedFolders hold a folder for each tool, and so are never one tool's.
var sharedFolders = []string{"/.config/", "/.cache/", "/.local/share/", "/.local/state/"}

// toolFolder widens a path that has no fault to the tool's own folder, since the next session will use other names in it.
func toolFolder(path string) string {
	if name, inTemporary := strings.CutPrefix(path, "/tmp/"); inTemporary {
		if prefix, _, _ := strings.Cut(name, "-"); len(prefix) >= 3 {
			return "/tmp/" + prefix + "-*"
		}
	}
	rest, inHome := strings.CutPrefix(path, profile.HomeVariable)
	parent := "/"
	for _, shared := range sharedFolders {
		if strings.HasPrefix(rest, shared) {
			parent = shared
		}
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(rest, parent), "/")
	folder := parent + name + "/"
	isShared := slices.ContainsFunc(sharedFolders, func(shared string) bool { return strings.HasPrefix(shared, folder) })
	if !inHome || isShared || paths.Of(folder+"any") != paths.Ordinary {
		return ""
	}
	return profile.HomeVariable + folder + "**"
}
