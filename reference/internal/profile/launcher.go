package profile

import "slices"

// launcherOverlay adds what a tool needs because of the editor it was started from.
type launcherOverlay struct {
	Name        string   `toml:"name"`
	ParentNames []string `toml:"detect_parent_names"`
	Environment []string `toml:"detect_env"`
	Routine
}

// WithLauncher applies the overlay for the launching program, recognised by the
// parent process's name or, failing that, by a KEY=value entry of environ.
func (p Profile) WithLauncher(parentName string, environ []string) Profile {
	overlays := builtIn().Launchers
	i := slices.IndexFunc(overlays, func(o launcherOverlay) bool { return slices.Contains(o.ParentNames, parentName) })
	if i < 0 {
		i = slices.IndexFunc(overlays, func(o launcherOverlay) bool {
			return slices.ContainsFunc(o.Environment, func(entry string) bool { return slices.Contains(environ, entry) })
		})
	}
	if i >= 0 {
		p.Launcher = overlays[i].Name
		p.add(overlays[i].Routine)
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
