package profile

import (
	"path/filepath"
	"strings"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/spec/tables"
)

type movedPlace struct {
	At    string `toml:"at"`
	Place string `toml:"place"`
}

var movedPlaces = tables.Rows[movedPlace]("moved-places")

// WithMovedPlaces repeats each entry where a variable such as CLAUDE_CONFIG_DIR has put its place. home is canonical.
func (p Profile) WithMovedPlaces(home string, getenv func(string) string) Profile {
	places := Places{Home: home}
	for _, row := range movedPlaces() {
		at := row.location(getenv)
		if at == "" {
			continue
		}
		place := places.Expand(row.Place)
		for _, list := range []*[]string{&p.Paths, &p.ExecRoots, &p.ScratchRoots, &p.ReadOnlyPaths, &p.ReadOnlyPatterns} {
			for _, entry := range *list {
				path := places.Expand(entry)
				if moved := at + strings.TrimPrefix(path, place); paths.Within(path, place) && pathFault(moved, places) == "" {
					*list = union(*list, []string{moved})
				}
			}
		}
	}
	return p
}

// location is where the environment puts the place, or "". A link at that very name is not followed, as none is for
// any other entry: the tool may replace the folder, and would choose what the next session trusts.
func (m movedPlace) location(getenv func(string) string) string {
	variable, isVariable := strings.CutPrefix(m.At, "$")
	variable, rest, _ := strings.Cut(variable, "/")
	value := getenv(variable)
	if !isVariable || !filepath.IsAbs(value) || strings.ContainsAny(value, "*:") {
		return ""
	}
	dir, name := filepath.Split(filepath.Join(value, rest))
	return filepath.Join(paths.Canonical(dir), name)
}
