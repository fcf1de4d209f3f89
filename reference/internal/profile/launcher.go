package profile

import (
	"slices"

	"grith-conformance/spec/tables"
)

// launcherOverlay adds what a tool needs because of the editor it was started from.
type launcherOverlay struct {
	Name        string   `toml:"launcher"`
	ParentNames []string `toml:"parents"`
	Environment []string `toml:"environment"`
	Commands    []string `toml:"commands"`
}

var launchers = tables.Rows[launcherOverlay]("profile-launchers")

// WithLauncher applies the overlay for the launching program, recognised by the
// parent process's name or, failing that, by a KEY=value entry of environ.
func (p Profile) WithLauncher(parentName string, environ []string) Profile {
	overlays := launchers()
	i := slices.IndexFunc(overlays, func(o launcherOverlay) bool { return slices.Contains(o.ParentNames, parentName) })
	if i < 0 {
		i = slices.IndexFunc(overlays, func(o launcherOverlay) bool {
			return slices.ContainsFunc(o.Environment, func(entry string) bool { return slices.Contains(environ, entry) })
		})
	}
	if i >= 0 {
		p.Launcher = overlays[i].Name
		p.Commands = union(p.Commands, overlays[i].Commands)
	}
	return p
}

// Scope is the name under which the profile's learned rules are kept.
func (p Profile) Scope() string {
	if p.Launcher == "" {
		return p.Name
	}
	return p.Name + "+launcher:" + p.Launcher
}
