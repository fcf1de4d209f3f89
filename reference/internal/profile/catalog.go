package profile

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/spec/tables"
)

// base is the profile whose entries every other profile has too.
const base = "generic"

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

type linkRow struct {
	Command string `toml:"command"`
	Target  string `toml:"resolves_to"`
}

var (
	profiles  = tables.Rows[profileRow]("profiles")
	entries   = tables.Rows[entryRow]("profile-entries")
	listeners = tables.Rows[Listener]("profile-listeners")
	links     = tables.Rows[linkRow]("profile-links")
)

// Catalog holds the built-in profiles and the user's. Its zero value has only the former.
type Catalog struct{ own []definition }

// IsBuiltIn reports whether the user has added nothing.
func (c Catalog) IsBuiltIn() bool { return len(c.own) == 0 }

// Names lists the profiles, the built-in ones first.
func (c Catalog) Names() []string {
	var names []string
	for _, p := range profiles() {
		names = append(names, p.Name)
	}
	for _, d := range c.own {
		names = union(names, []string{d.Name})
	}
	return names
}

// Destinations gives the routine destinations of every profile, by name.
func (c Catalog) Destinations() map[string][]string {
	destinations := map[string][]string{}
	for _, name := range c.Names() {
		p, _ := c.Lookup(name) // the name is known
		destinations[name] = p.Destinations
	}
	return destinations
}

// Lookup returns the named profile, with the entries of those that it extends after its own.
func (c Catalog) Lookup(name string) (Profile, error) {
	if !slices.Contains(c.Names(), name) {
		return Profile{}, fmt.Errorf("no supervisor profile '%s' found", name)
	}
	p := Profile{Name: name}
	var arguments *[]string // those of the nearest profile that gives any
	for owner := name; owner != ""; owner = c.parent(owner) {
		arguments = cmp.Or(arguments, c.arguments(owner))
		p.addBuiltIn(owner)
		for _, d := range c.own {
			if d.Name == owner {
				for _, f := range d.fields() {
					p.add(f.name, *f.list)
				}
			}
		}
	}
	if arguments != nil {
		p.LaunchContract = LaunchContract{Agent: p.Agent, RequiredArgs: *arguments}
	}
	return p, nil
}

func (p *Profile) addBuiltIn(owner string) {
	if slices.ContainsFunc(profiles(), func(row profileRow) bool { return row.Name == owner && len(row.SelectedBy) > 0 }) {
		p.Agent = owner
	}
	for _, row := range entries() {
		if row.Profile == owner {
			p.add(row.Field, row.Entries)
		}
	}
	for _, listener := range listeners() {
		if listener.Profile == owner {
			p.Listeners = append(p.Listeners, listener)
		}
	}
}

// parent returns the profile that a profile extends, or "" for the base.
func (c Catalog) parent(name string) string {
	if name == base {
		return ""
	}
	if i := slices.IndexFunc(c.own, func(d definition) bool { return d.Name == name }); i >= 0 {
		return cmp.Or(c.own[i].Extends, base)
	}
	return base
}

// arguments returns the last that the user has given for the profile itself, or else its built-in ones, or nil.
func (c Catalog) arguments(name string) *[]string {
	for _, d := range slices.Backward(c.own) {
		if d.Name == name && d.Arguments != nil {
			return d.Arguments
		}
	}
	for _, row := range profiles() {
		if row.Name == name && row.Arguments != nil {
			return &row.Arguments
		}
	}
	return nil
}

// Detect names the profile that a command selects by its last path component, or returns fallback.
func (c Catalog) Detect(command, fallback string) string {
	return cmp.Or(c.selectedBy(filepath.Base(command)), c.selectedBy(trueName(command)), fallback)
}

func (c Catalog) selectedBy(name string) string {
	for _, d := range slices.Backward(c.own) {
		if slices.Contains(d.SelectedBy, name) {
			return d.Name
		}
	}
	for _, row := range profiles() {
		if slices.Contains(row.SelectedBy, name) {
			return row.Name
		}
	}
	return ""
}

// trueName sees through a name that many programs share, or returns "". Only the table's links are followed, since a tool
// could otherwise get an agent's sign-in in the next session by making a script of the project a link.
func trueName(command string) string {
	for _, link := range links() {
		if link.Command == filepath.Base(command) {
			path, err := exec.LookPath(command)
			if path, _ = filepath.Abs(path); err == nil && filepath.Base(paths.Canonical(path)) == link.Target {
				return link.Target
			}
		}
	}
	return ""
}
