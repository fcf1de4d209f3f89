// Package profile owns the built-in supervisor profiles: what each tool does
// routinely, how a profile is chosen, and the arguments it adds to the tool's
// command line. It holds data only; package allowlist turns it into answers.
package profile

import (
	"fmt"
	"path/filepath"
	"slices"

	"grith-conformance/spec/tables"
)

// The variables that a profile's paths may start with.
const (
	HomeVariable    = "${HOME}"
	ProjectVariable = "${PROJECT_DIR}"
)

// base is the profile whose entries every other profile has too.
const base = "generic"

// Listener declares a port that the tool may bind without a review.
type Listener struct {
	Profile     string `toml:"profile"`
	Port        uint16 `toml:"port"`
	Family      string `toml:"family"` // "v4", "v6" or "any"
	Description string `toml:"description"`
	AllowClamp  bool   `toml:"allow_clamp"`
}

// Profile describes one tool. Its paths are unexpanded.
type Profile struct {
	Name                 string
	Paths                []string
	Commands             []string
	Destinations         []string
	ListenAddresses      []string
	ExecRoots            []string
	ScratchRoots         []string
	ReadOnlyPaths        []string
	ReadOnlyPatterns     []string
	NamespaceUsers       []string
	PermitDelegating     []string
	PermitControlSockets []string
	Listeners            []Listener
	LaunchContract       LaunchContract

	// Launcher names the overlay that WithLauncher applied, if any.
	Launcher string
}

type profileRow struct {
	Name       string   `toml:"profile"`
	SelectedBy []string `toml:"selected_by"`
	Arguments  []string `toml:"arguments"`
}

type entryRow struct {
	Profile string   `toml:"profile"`
	Field   string   `toml:"field"`
	Entries []string `toml:"entries"`
}

var (
	profiles  = tables.Rows[profileRow]("profiles")
	entries   = tables.Rows[entryRow]("profile-entries")
	listeners = tables.Rows[Listener]("profile-listeners")
)

// Names lists the built-in profiles.
func Names() []string {
	var names []string
	for _, p := range profiles() {
		names = append(names, p.Name)
	}
	return names
}

// Destinations gives the routine destinations of every built-in profile, by name.
func Destinations() map[string][]string {
	destinations := map[string][]string{}
	for _, name := range Names() {
		p, _ := Lookup(name) // the name is known
		destinations[name] = p.Destinations
	}
	return destinations
}

// Lookup returns the named profile, with the entries of the base profile after its own.
func Lookup(name string) (Profile, error) {
	i := slices.IndexFunc(profiles(), func(p profileRow) bool { return p.Name == name })
	if i < 0 {
		return Profile{}, fmt.Errorf("no supervisor profile '%s' found", name)
	}
	p := Profile{Name: name, LaunchContract: LaunchContract{RequiredArgs: profiles()[i].Arguments}}
	lists := p.lists()
	for _, owner := range slices.Compact([]string{name, base}) {
		for _, row := range entries() {
			if row.Profile == owner {
				*lists[row.Field] = union(*lists[row.Field], row.Entries)
			}
		}
	}
	for _, listener := range listeners() {
		if listener.Profile == name {
			p.Listeners = append(p.Listeners, listener)
		}
	}
	return p, nil
}

// lists gives the profile's lists by the names that the table has for them.
func (p *Profile) lists() map[string]*[]string {
	return map[string]*[]string{
		"routine_paths":               &p.Paths,
		"routine_commands":            &p.Commands,
		"routine_destinations":        &p.Destinations,
		"routine_listen_addresses":    &p.ListenAddresses,
		"routine_exec_roots":          &p.ExecRoots,
		"scratch_roots":               &p.ScratchRoots,
		"readonly_paths":              &p.ReadOnlyPaths,
		"readonly_path_patterns":      &p.ReadOnlyPatterns,
		"namespace_users":             &p.NamespaceUsers,
		"permit_authority_delegating": &p.PermitDelegating,
		"permit_control_sockets":      &p.PermitControlSockets,
	}
}

// Detect names the profile that a command selects by its last path component,
// as typed, or returns fallback.
func Detect(command, fallback string) string {
	for _, p := range profiles() {
		if slices.Contains(p.SelectedBy, filepath.Base(command)) {
			return p.Name
		}
	}
	return fallback
}

// union returns a new slice, so that the tables' own are never written to.
func union(own, more []string) []string {
	all := slices.Clone(own)
	for _, entry := range more {
		if !slices.Contains(own, entry) {
			all = append(all, entry)
		}
	}
	return all
}

// IsAgent reports whether the profile is that of one agent, which a command selects.
func (p Profile) IsAgent() bool {
	return slices.ContainsFunc(profiles(), func(r profileRow) bool { return r.Name == p.Name && len(r.SelectedBy) > 0 })
}
