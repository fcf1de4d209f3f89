package paths

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"grith-conformance/spec/tables"
)

// Place is a row of the specification's table of places: a directory or a file that is treated specially, and what
// each part of grith makes of it. spec/places.md explains the columns.
type Place struct {
	Text  string `toml:"place"`
	Match string `toml:"match"`

	Supervisor  Class    `toml:"supervisor"`
	Heuristic   string   `toml:"heuristic"`
	PathRules   []string `toml:"path_rules"`
	Taint       string   `toml:"taint"`
	Containment bool     `toml:"containment"`
	ExactTrust  bool     `toml:"exact_trust"`
	NeverRoot   bool     `toml:"never_root"`
	Home        bool     `toml:"home"`
}

// Places returns the whole table, which callers must not change.
var Places = tables.Rows[Place]("places")

// Select returns the text of each place that keep accepts.
func Select(keep func(Place) bool) []string {
	var texts []string
	for _, place := range Places() {
		if keep(place) {
			texts = append(texts, place.Text)
		}
	}
	return texts
}

// Through reports whether path is, or passes through, a directory with one of the given names, at any depth. A name
// may span several components, as ".config/gh" does.
func Through(path string, directories []string) bool {
	path += "/"
	return slices.ContainsFunc(directories, func(dir string) bool { return strings.Contains(path, "/"+dir+"/") })
}

// Index finds the places that a path is at, by their match column, in one pass over the path.
type Index struct {
	// afterSlash holds the places that begin at a slash, by their opening, so that a slash costs one look-up.
	afterSlash [256][]marker
	names      map[string][]*Place
	endings    [256][]*Place // by their last byte
	others     []*Place
}

type marker struct {
	text  string
	place *Place
}

// opening sums up the two bytes after a text's leading slash.
func opening(text string) uint8 { return 7*text[1] + text[2] }

// NewIndex indexes the places that keep accepts.
func NewIndex(keep func(Place) bool) *Index {
	x := &Index{names: map[string][]*Place{}}
	for i := range Places() {
		place := &Places()[i]
		if !keep(*place) {
			continue
		}
		switch text := place.Text; place.Match {
		case "directory":
			x.mark("/"+text+"/", place)
		case "start", "text":
			x.mark(text, place)
		case "name":
			x.names[text] = append(x.names[text], place)
		case "ending":
			x.endings[text[len(text)-1]] = append(x.endings[text[len(text)-1]], place)
		case "variant":
			x.others = append(x.others, place)
		default:
			panic(fmt.Sprintf("the place %s: no such match as %q", text, place.Match))
		}
	}
	return x
}

func (x *Index) mark(text string, place *Place) {
	if text[0] != '/' {
		x.others = append(x.others, place)
		return
	}
	x.afterSlash[opening(text)] = append(x.afterSlash[opening(text)], marker{text, place})
}

// At yields the places that a folded path is at. With itself set, a directory counts as well as what lies beneath it.
func (x *Index) At(path string, itself bool) iter.Seq[*Place] {
	return func(yield func(*Place) bool) { x.visit(path, itself, yield) }
}

func (x *Index) visit(path string, itself bool, yield func(*Place) bool) {
	for i := range len(path) - 2 {
		if path[i] != '/' {
			continue
		}
		rest := path[i:]
		for _, m := range x.afterSlash[opening(rest)] {
			found := strings.HasPrefix(rest, m.text) && (i == 0 || m.place.Match != "start") ||
				itself && rest[1:] == m.place.Text && m.place.Match == "directory"
			if found && !yield(m.place) {
				return
			}
		}
	}
	name := Base(path)
	candidates := [...][]*Place{x.others, x.names[name], nil}
	if name != "" {
		candidates[2] = x.endings[name[len(name)-1]]
	}
	for _, places := range candidates {
		for _, place := range places {
			if place.holds(path, name) && !yield(place) {
				return
			}
		}
	}
}

func (p *Place) holds(path, name string) bool {
	switch p.Match {
	case "name":
		return name == p.Text
	case "ending":
		return strings.HasSuffix(path, p.Text)
	case "variant":
		return strings.HasPrefix(name, p.Text) && !isEnvTemplate(name)
	case "start":
		return strings.HasPrefix(path, p.Text)
	}
	return strings.Contains(path, p.Text)
}

// Fold gives a path the form in which places are compared: lower case, with slashes for backslashes.
func Fold(path string) string { return strings.ToLower(strings.ReplaceAll(path, `\`, "/")) }
