// Package drift compares a recorded trace with a profile, for `profile audit`:
// what the tool did that the profile could declare, and what the profile
// declares that the tool never did. It passes no judgement on either.
package drift

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"grith-conformance/reference/internal/profile"
	"grith-conformance/reference/internal/profile/forensics"
)

// The profile fields that a report names.
const (
	fieldReadOnly     = "readonly_paths"
	fieldPatterns     = "readonly_path_patterns"
	fieldCommands     = "routine_commands"
	fieldDestinations = "routine_destinations"
	fieldExecRoots    = "routine_exec_roots"
	fieldPaths        = "routine_paths"
)

// Report lists each finding once, in the order first seen.
type Report struct {
	Approved, Denied, Other int
	// Candidates holds, by profile field, the values that an overlay could add.
	Candidates map[string][]string
	Bundled    []string
	Manual     []string
	Unused     []string
}

type entry struct{ field, value string }

type comparison struct {
	Report
	profile profile.Profile
	places  profile.Places
	listed  map[entry]bool
	used    map[entry]bool
}

// Compare sorts the events into the report's sections.
func Compare(p profile.Profile, places profile.Places, events []forensics.Event) Report {
	c := comparison{profile: p, places: places, listed: map[entry]bool{}, used: map[entry]bool{}}
	c.Candidates = map[string][]string{}
	for _, event := range events {
		switch {
		case strings.Contains(event.Decision, "allow"):
			c.Approved++
		case strings.Contains(event.Decision, "deny"):
			c.Denied++
		default:
			c.Other++
		}
		c.sort(event.Subject)
	}
	c.listUnused(fieldDestinations, p.Destinations)
	c.listUnused(fieldCommands, p.Commands)
	c.listUnused(fieldExecRoots, p.ExecRoots)
	c.listUnused(fieldPaths, p.Paths)
	c.listUnused(fieldReadOnly, p.ReadOnlyPaths)
	c.listUnused(fieldPatterns, p.ReadOnlyPatterns)
	return c.Report
}

func (c *comparison) sort(s forensics.Subject) {
	switch s.Kind {
	case "FileRead", "FileWrite", "FileAppend", "FileDelete", "FileRename", "FileChmod", "DirCreate", "DirList":
		c.sortFile(s.Path, s.Kind == "FileRead")
	case "DnsQuery", "NetConnect":
		name := cmp.Or(s.Domain, s.DNSName)
		if name == "" {
			c.note(&c.Manual, fmt.Sprintf("IP-only connect: %s:%d", s.Address, s.Port))
			return
		}
		c.used[entry{fieldDestinations, name}] = true
		c.propose(fieldDestinations, name, destinationFault(name))
	case "ProcessSpawn":
		name := filepath.Base(s.SpawnPath)
		c.used[entry{fieldCommands, name}] = true
		if c.match(fieldExecRoots, c.profile.ExecRoots, s.SpawnPath, c.inTree) || !strings.Contains(s.SpawnPath, "/") {
			c.propose(fieldCommands, name, commandFault(name))
			return
		}
		c.note(&c.Bundled, "new exec root required for: "+s.SpawnPath)
	case "NetListen":
		c.note(&c.Bundled, fmt.Sprintf("listener policy: %s:%d", s.ListenAddress, s.ListenPort))
	default:
		c.note(&c.Manual, "unknown event kind: "+cmp.Or(s.Kind, "(none)"))
	}
}

func (c *comparison) sortFile(path string, read bool) {
	portable := c.withVariable(path)
	switch {
	case c.match(fieldPaths, c.profile.Paths, path, c.inTree):
		c.propose(fieldPaths, portable, "")
	case c.match(fieldReadOnly, c.profile.ReadOnlyPaths, path, c.places.MatchesFile),
		c.match(fieldPatterns, c.profile.ReadOnlyPatterns, path, c.places.MatchesFile):
		c.propose(fieldReadOnly, path, "")
	case read:
		c.propose(fieldReadOnly, path, readOnlyFault(portable))
	default:
		c.propose(fieldPaths, portable, routinePathFault(portable))
	}
}

func (c *comparison) inTree(entry, path string) bool { return c.places.Tree(entry).Holds(path) }

// match marks every entry that covers path as used, and reports whether one did.
func (c *comparison) match(field string, entries []string, path string, covers func(entry, path string) bool) (found bool) {
	for _, value := range entries {
		if covers(value, path) {
			c.used[entry{field, value}], found = true, true
		}
	}
	return found
}

func (c *comparison) withVariable(path string) string {
	for _, variable := range []string{profile.HomeVariable, profile.ProjectVariable} {
		if dir := c.places.Expand(variable); dir != "" && c.inTree(variable, path) {
			return variable + path[len(dir):]
		}
	}
	return path
}

// propose lists a candidate, or sends it to manual review if there is a fault.
func (c *comparison) propose(field, value, fault string) {
	if fault != "" {
		c.note(&c.Manual, fault+": "+value)
	} else if key := (entry{field, value}); !c.listed[key] {
		c.listed[key] = true
		c.Candidates[field] = append(c.Candidates[field], value)
	}
}

func (c *comparison) note(section *[]string, line string) {
	if key := (entry{value: line}); !c.listed[key] {
		c.listed[key] = true
		*section = append(*section, line)
	}
}

func (c *comparison) listUnused(field string, values []string) {
	for _, value := range slices.Sorted(slices.Values(values)) {
		if !c.used[entry{field, value}] {
			c.Unused = append(c.Unused, field+": "+value)
		}
	}
}
