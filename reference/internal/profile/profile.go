// Package profile owns the supervisor's profiles, built-in and the user's: what each tool
// does routinely, how a profile is chosen, and the arguments it adds to the tool's
// command line. It holds data only; package allowlist turns it into answers.
package profile

import "slices"

// The variables that a profile's paths may start with.
const (
	HomeVariable    = "${HOME}"
	ProjectVariable = "${PROJECT_DIR}"
)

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
	Name string
	// Agent names the built-in profile of the one agent that this profile is for, or is empty.
	Agent string
	Entries
	Listeners      []Listener
	LaunchContract LaunchContract

	// Launcher names the overlay that WithLauncher applied, if any.
	Launcher string
}

// Entries are what a profile treats as routine.
type Entries struct {
	Paths                []string `toml:"routine_paths"`
	Commands             []string `toml:"routine_commands"`
	Destinations         []string `toml:"routine_destinations"`
	ListenAddresses      []string `toml:"routine_listen_addresses"`
	ExecRoots            []string `toml:"routine_exec_roots"`
	ScratchRoots         []string `toml:"scratch_roots"`
	ReadOnlyPaths        []string `toml:"readonly_paths"`
	ReadOnlyPatterns     []string `toml:"readonly_path_patterns"`
	NamespaceUsers       []string `toml:"namespace_users"`
	PermitDelegating     []string `toml:"permit_authority_delegating"`
	PermitControlSockets []string `toml:"permit_control_sockets"`
}

// field is one list of Entries, under the name that the table and the user's file have for it.
type field struct {
	name string
	list *[]string
	// fault says why a user may not add an entry to it, or is nil if any will do.
	fault func(entry string, places Places) string
}

func (e *Entries) fields() []field {
	return []field{
		{"routine_paths", &e.Paths, pathFault},
		{"routine_commands", &e.Commands, commandFault},
		{"routine_destinations", &e.Destinations, destinationFault},
		{"routine_listen_addresses", &e.ListenAddresses, listenFault},
		{"routine_exec_roots", &e.ExecRoots, pathFault},
		{"scratch_roots", &e.ScratchRoots, pathFault},
		{"readonly_paths", &e.ReadOnlyPaths, pathFault},
		{"readonly_path_patterns", &e.ReadOnlyPatterns, pathFault},
		{"namespace_users", &e.NamespaceUsers, pathFault},
		{"permit_authority_delegating", &e.PermitDelegating, commandFault},
		{"permit_control_sockets", &e.PermitControlSockets, nil},
	}
}

// add appends the entries that the named list lacks.
func (e *Entries) add(name string, more []string) {
	for _, f := range e.fields() {
		if f.name == name {
			*f.list = union(*f.list, more)
		}
	}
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
