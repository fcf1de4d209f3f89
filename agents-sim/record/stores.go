package record

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"grith-conformance/agents-sim/trace"
	"grith-conformance/spec/tables"
)

// place is a row of the specification's table of places. spec/places.md says how it is compared with a path.
type place struct {
	Place      string `toml:"place"`
	Match      string `toml:"match"`
	Supervisor string `toml:"supervisor"`
	Heuristic  string `toml:"heuristic"`
}

// store is a row of its table of further credential stores.
type store struct {
	Glob  string `toml:"place"`
	Agent string `toml:"agent"`
	// pattern is the glob for a world's paths. Most of those lack lastWord, which is far quicker to find out.
	pattern, lastWord string
}

var (
	places       = tables.Rows[place]("places")
	stores       = sync.OnceValue(loadStores)
	envTemplates = tables.Column("env-templates", "name")
)

// isCredentialStore tells by its name whether a file holds credentials that are not the tool's own sign-in.
func isCredentialStore(name, tool string) bool {
	for _, s := range stores() {
		if s.holds(name) {
			return s.Agent == "" || s.Agent != tool && !strings.HasPrefix(s.Agent, tool+"-")
		}
	}
	folded := strings.ToLower(name)
	return !isPublic(folded) && slices.ContainsFunc(places(), func(p place) bool { return p.holds(folded) })
}

func loadStores() []store {
	rows := tables.Rows[store]("credential-stores")()
	for i, s := range rows {
		words := strings.FieldsFunc(s.Glob, func(char rune) bool { return char == '/' || char == '*' })
		rows[i].pattern, rows[i].lastWord = worldPattern(s.Glob, trace.Project), words[len(words)-1]
		if strings.HasSuffix(s.Glob, "/") {
			rows[i].pattern += "/**"
		}
	}
	return rows
}

func (s store) holds(name string) bool {
	// A project's files may be named like a browser's.
	if strings.HasPrefix(s.Glob, "~/**") && strings.HasPrefix(name, trace.Project+"/") {
		return false
	}
	return strings.Contains(name, s.lastWord) && doublestar.MatchUnvalidated(s.pattern, name)
}

func (p place) holds(folded string) bool {
	// A name such as "cookies" is a browser's only where the table of stores says so.
	if p.Supervisor == "" || p.Heuristic == "browser-shared-name" {
		return false
	}
	switch base := path.Base(folded); p.Match {
	case "directory":
		return strings.Contains(folded, "/"+p.Place+"/")
	case "name":
		return base == p.Place
	case "ending":
		return strings.HasSuffix(folded, p.Place)
	case "variant":
		return strings.HasPrefix(base, p.Place) && !slices.Contains(envTemplates(), base)
	case "start":
		return strings.HasPrefix(folded, p.Place)
	}
	return strings.Contains(folded, p.Place)
}

// isPublic picks out what lies in a watched place and is no secret: public keys, ssh's settings and certificates.
func isPublic(folded string) bool {
	if path.Ext(folded) == ".pem" {
		return strings.Contains(folded, "cert") && !strings.Contains(folded, "key") && !strings.Contains(folded, "priv")
	}
	return path.Ext(folded) == ".pub" || strings.HasSuffix(folded, "/.ssh/config") || strings.Contains(folded, "/.ssh/known_hosts")
}
