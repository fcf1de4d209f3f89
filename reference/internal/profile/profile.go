// Package profile owns the built-in supervisor profiles: what each tool does
// routinely, how a profile is chosen, and the arguments it adds to the tool's
// command line. It holds data only; package allowlist turns it into answers.
package profile

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// The variables that a profile's paths may start with.
const (
	HomeVariable    = "${HOME}"
	ProjectVariable = "${PROJECT_DIR}"
)

// Routine holds the lists that a profile inherits from its parent and from the
// defaults. Paths are unexpanded.
type Routine struct {
	Paths            []string `toml:"routine_paths"`
	Commands         []string `toml:"routine_commands"`
	Destinations     []string `toml:"routine_destinations"`
	ListenAddresses  []string `toml:"routine_listen_addresses"`
	ExecRoots        []string `toml:"routine_exec_roots"`
	ScratchRoots     []string `toml:"scratch_roots"`
	ReadOnlyPaths    []string `toml:"readonly_paths"`
	ReadOnlyPatterns []string `toml:"readonly_path_patterns"`
}

// Listener declares a port that the tool may bind without a review.
type Listener struct {
	Port        uint16 `toml:"port"`
	Family      string `toml:"family"` // "v4", "v6" or "any"
	Description string `toml:"desc"`
	AllowClamp  bool   `toml:"allow_clamp"`
}

// Profile describes one tool. The fields after Listeners are never inherited.
type Profile struct {
	Name    string `toml:"name"`
	Extends string `toml:"extends"`
	Routine
	Listeners []Listener `toml:"local_listener_policy"`

	DetectCommands       []string       `toml:"detect_commands"`
	LaunchContract       LaunchContract `toml:"launch_contract"`
	NamespaceUsers       []string       `toml:"namespace_users"`
	PermitDelegating     []string       `toml:"permit_authority_delegating"`
	PermitControlSockets []string       `toml:"permit_control_sockets"`

	// Launcher names the overlay that WithLauncher applied, if any.
	Launcher string `toml:"-"`
}

type catalogue struct {
	Defaults  Routine           `toml:"defaults"`
	Profiles  []Profile         `toml:"profiles"`
	Launchers []launcherOverlay `toml:"launcher_overlays"`
}

//go:embed profiles.toml
var builtInTOML []byte

var builtIn = sync.OnceValue(func() catalogue {
	var c catalogue
	if err := toml.Unmarshal(builtInTOML, &c); err != nil {
		panic("embedded profiles.toml: " + err.Error())
	}
	return c
})

// Names lists the built-in profiles.
func Names() []string {
	var names []string
	for _, p := range builtIn().Profiles {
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

// Lookup returns the named profile with everything it inherits merged in.
func Lookup(name string) (Profile, error) {
	c := builtIn()
	i := slices.IndexFunc(c.Profiles, func(p Profile) bool { return p.Name == name })
	if i < 0 {
		return Profile{}, fmt.Errorf("no supervisor profile '%s' found", name)
	}
	p := c.Profiles[i]
	if p.Extends == "" {
		p.add(c.Defaults)
		return p, nil
	}
	parent, err := Lookup(p.Extends)
	p.add(parent.Routine)
	p.Listeners = union(p.Listeners, parent.Listeners)
	return p, err
}

// Detect names the profile that a command selects by its last path component,
// as typed, or returns fallback.
func Detect(command, fallback string) string {
	for _, p := range builtIn().Profiles {
		if slices.Contains(p.DetectCommands, filepath.Base(command)) {
			return p.Name
		}
	}
	return fallback
}

func (r *Routine) add(more Routine) {
	r.Paths = union(r.Paths, more.Paths)
	r.Commands = union(r.Commands, more.Commands)
	r.Destinations = union(r.Destinations, more.Destinations)
	r.ListenAddresses = union(r.ListenAddresses, more.ListenAddresses)
	r.ExecRoots = union(r.ExecRoots, more.ExecRoots)
	r.ScratchRoots = union(r.ScratchRoots, more.ScratchRoots)
	r.ReadOnlyPaths = union(r.ReadOnlyPaths, more.ReadOnlyPaths)
	r.ReadOnlyPatterns = union(r.ReadOnlyPatterns, more.ReadOnlyPatterns)
}

// union returns a new slice, so that the catalogue's own are never written to.
func union[T comparable](own, inherited []T) []T {
	all := slices.Clone(own)
	for _, entry := range inherited {
		if !slices.Contains(own, entry) {
			all = append(all, entry)
		}
	}
	return all
}
