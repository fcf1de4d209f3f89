package layout

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"grith-conformance/reference/internal/paths"
)

// Map is safe for concurrent use.
type Map struct {
	// These two are fixed once New returns. hardLinks is nearly always empty.
	root      node
	hardLinks map[fileID]string
	matches   paths.Memo[Location]

	mu      sync.RWMutex // guards aliases
	aliases map[string][]alias
}

type fileID struct{ device, inode uint64 }

// alias says that a path, and whatever lies beneath it, stands for name.
type alias struct {
	name  string
	cause cause
}

type cause int

const (
	linked cause = iota
	// declared is a place that the user's environment has moved.
	declared
	renamed
)

// Match is a place that holds a path. Its Place is nil if there is none.
type Match struct {
	*Place
	// beneath is the length of the part of the path that lies beneath the place.
	beneath int
}

// Root returns the part of the path that the place stands for.
func (m Match) Root(path string) string {
	return strings.TrimSuffix(path[:len(path)-min(m.beneath, len(path))], "/")
}

// yields reports whether other is the more telling of the two.
func (m Match) yields(other Match) bool {
	switch {
	case other.Place == nil || m.Place == nil:
		return other.Place != nil
	case m.Zone == "" && m.floats() != other.floats():
		return m.floats()
	}
	return other.beneath < m.beneath || other.beneath == m.beneath && other.Own
}

// Location is what the map knows of one path.
type Location struct {
	Zone           Zone
	Store, StartUp Match
	// AboveStore and AboveStartUp say that the path is a folder beneath which such a place would lie.
	AboveStore, AboveStartUp bool
	// Guarded is the name under which the filters know the file. An alias can only make it more closely watched.
	Guarded string
	// Origin is the path that the file had before this session renamed a folder above it.
	Origin string

	zone Match
}

func (l *Location) note(match Match) {
	best := &l.zone
	switch {
	case match.Held != "":
		best = &l.Store
	case match.Kind != "":
		best = &l.StartUp
	}
	if best.yields(match) {
		*best = match
	}
}

func (m *Map) match(path string) (found Location) {
	m.root.visit(strings.TrimPrefix(path, "/"), &found)
	return found
}

// Locate takes a resolved path. It runs on every open.
func (m *Map) Locate(path string) Location {
	found := m.matches.Of(path, m.match)
	m.mu.RLock()
	for end := len(path); end > 0 && len(m.aliases) > 0; end = strings.LastIndexByte(path[:end], '/') {
		for _, a := range m.aliases[path[:end]] {
			m.follow(&found, a, path[end:])
		}
	}
	m.mu.RUnlock()
	if len(m.hardLinks) > 0 {
		var stat syscall.Stat_t
		if syscall.Lstat(path, &stat) == nil && stat.Nlink > 1 {
			if name, ok := m.hardLinks[fileID{stat.Dev, stat.Ino}]; ok && paths.Of(path) != paths.Credential {
				m.follow(&found, alias{name, linked}, "")
			}
		}
	}
	found.Zone, found.Guarded, found.Origin = found.zone.Zone, cmp.Or(found.Guarded, path), cmp.Or(found.Origin, path)
	for _, match := range [...]*Match{&found.Store, &found.StartUp} {
		if match.Place != nil && !match.appliesIn(found.Zone) {
			*match = Match{}
		}
	}
	return found
}

// follow adds what is known of a path by its other name. tail is the part of the path beneath the alias.
func (m *Map) follow(found *Location, a alias, tail string) {
	name := a.name + tail
	other := m.match(name)
	if other.Store.Place == nil && paths.Of(name) == paths.Credential {
		other.Store = Match{namedStore, len(tail)}
	}
	found.Store, found.StartUp = stricter(found.Store, other.Store), stricter(found.StartUp, other.StartUp)
	found.AboveStore, found.AboveStartUp = found.AboveStore || other.AboveStore, found.AboveStartUp || other.AboveStartUp
	if a.carries(other.zone.Zone, found.zone.Zone) {
		found.note(Match{other.zone.Place, min(other.zone.beneath, max(len(tail)-1, 0))})
	}
	if a.cause != declared && found.Guarded == "" && paths.Of(name) >= paths.Guarded {
		found.Guarded = name
	}
	if a.cause == renamed && found.Origin == "" {
		found.Origin = name
	}
}

// stricter chooses between the places of a file's two names. A link from the agent's own does not make another's its own.
func stricter(one, other Match) Match {
	if one.Place != nil && other.Place != nil && one.Own != other.Own {
		if one.Own {
			return other
		}
		return one
	}
	if one.yields(other) {
		return other
	}
	return one
}

// carries reports whether a file that lies in the zone actual takes on the zone of its other name. A link or a rename,
// which a tool can make, must not turn documents into a cache.
func (a alias) carries(zone, actual Zone) bool {
	switch a.cause {
	case linked:
		return actual == Elsewhere || actual != Project && zone.Kept()
	case renamed:
		return zone.Kept()
	}
	return true
}

// namedStore stands for the rows of the table of places whose class is credential.
var namedStore = &Place{Pattern: "**/", Held: WhenSecret}

// StoreAt is the location's store, or one for a path that is a credential store by its name alone.
func (l *Location) StoreAt() Match {
	if l.Store.Place == nil && !l.Zone.Disposable() && paths.Of(l.Guarded) == paths.Credential {
		return Match{Place: namedStore}
	}
	return l.Store
}

func (m *Map) addAlias(path string, a alias) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if path != a.name && !slices.Contains(m.aliases[path], a) {
		m.aliases[path] = append(m.aliases[path], a)
	}
}

// aliasesWithin returns the aliases at and beneath dir, by the rest of their paths.
func (m *Map) aliasesWithin(dir string) map[string][]alias {
	m.mu.RLock()
	defer m.mu.RUnlock()
	within := map[string][]alias{"": m.aliases[dir]}
	if !paths.IsDirectory(dir) {
		return within
	}
	for path, aliases := range m.aliases {
		if paths.Within(path, dir) {
			within[strings.TrimPrefix(path, dir)] = aliases
		}
	}
	return within
}

// Exposes reports whether giving path another name would take a file that the filters guard out from under the name
// that guards it.
func (m *Map) Exposes(path string) bool {
	if paths.Of(path) >= paths.Guarded || filepath.Base(path) == ".config" && paths.IsDirectory(path+"/gcloud") {
		return true
	}
	for _, aliases := range m.aliasesWithin(path) {
		if slices.ContainsFunc(aliases, func(a alias) bool { return a.cause != declared && paths.Of(a.name) >= paths.Guarded }) {
			return true
		}
	}
	return false
}

// HoldsAliases reports whether something beneath a folder is known by another name, which a link or a rename gave it.
func (m *Map) HoldsAliases(dir string) bool {
	for rest, aliases := range m.aliasesWithin(dir) {
		if rest != "" && slices.ContainsFunc(aliases, func(a alias) bool { return a.cause != declared }) {
			return true
		}
	}
	return false
}

// Moved records that what was at from is now, or is also, at to.
func (m *Map) Moved(from, to string) {
	m.addAlias(to, alias{m.Locate(from).Origin, renamed})
	for rest, aliases := range m.aliasesWithin(from) {
		for _, a := range aliases {
			m.addAlias(to+rest, a)
		}
	}
	m.mu.RLock()
	var above []alias
	for dir := filepath.Dir(from); dir != "/" && dir != "."; dir = filepath.Dir(dir) {
		for _, a := range m.aliases[dir] {
			above = append(above, alias{a.name + from[len(dir):], a.cause})
		}
	}
	m.mu.RUnlock()
	for _, a := range above {
		m.addAlias(to, a)
	}
}
