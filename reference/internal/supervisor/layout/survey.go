package layout

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/textfile"
)

// The search for links inside a place is shallow, since some stores hold large caches.
const (
	searchDepth   = 3
	searchEntries = 512
)

// Options describe a session. Paths are canonical.
type Options struct {
	Home string
	// Projects are the trusted roots, and GitDir is the folder that their repository's worktrees share, or "".
	Projects []string
	GitDir   string
	// Agent is the name by which the tables know the session's agent.
	Agent string
	// Getenv reads the environment in which the session began.
	Getenv func(string) string
}

// survey builds a Map.
type survey struct {
	*Map
	Options
	sourced map[string]bool
}

// New reads the disk, to find where the places really lie.
func New(o Options) *Map {
	s := survey{&Map{hardLinks: map[fileID]string{}, aliases: map[string][]alias{}}, o, map[string]bool{}}
	// Of two zones that begin at one folder, the first stands.
	for _, root := range o.Projects {
		s.put(root, &Place{Pattern: "/", Zone: Project})
	}
	s.put(o.Home, &Place{Pattern: "/", Zone: Home})
	s.put("/", &Place{Pattern: "/", Zone: Elsewhere})
	for _, name := range paths.HomeStores() {
		s.add(Place{Pattern: "~/" + name + "/", Held: WhenSecret})
	}
	for _, rows := range [][]Place{zones(), stores(), startUpFiles()} {
		for _, place := range rows {
			if place.Own = place.Agent != "" && place.Agent == o.Agent; place.Own || place.Zone != Agent {
				s.add(place)
			}
		}
	}
	s.addPath()
	home := s.root.descend(o.Home)
	home.child("*") // so that any folder of the home that links to another disk is still the home
	s.explore(home, o.Home, o.Home)
	s.addMoved()
	s.addGit()
	return s.Map
}

func (s survey) add(place Place) {
	if rest, inHome := strings.CutPrefix(place.Pattern, "~/"); inHome {
		s.root.descend(s.Home).add(rest, &place)
	} else {
		s.root.add(place.Pattern, &place)
	}
}

func (s survey) put(path string, place *Place) {
	at := s.root.descend(path)
	at.places = append(at.places, place)
}

// addPath makes a start-up file of each program in a folder of $PATH. An activated virtual environment is the
// project's own tooling, wherever it lies.
func (s survey) addPath() {
	for _, dir := range filepath.SplitList(s.Getenv("PATH")) {
		if !filepath.IsAbs(dir) || filepath.Dir(dir) == filepath.Clean(s.Getenv("VIRTUAL_ENV")) {
			continue
		}
		dir = paths.Canonical(dir)
		if !paths.WithinAny(dir, s.Projects) && s.match(dir).zone.Zone != Temporary {
			s.root.descend(dir).add("*", &Place{Pattern: dir, Kind: Program})
		}
	}
}

// expand reads a leading ~ and variables. It returns "" if one of them is not set.
func (s survey) expand(text string) string {
	unset := false
	text = os.Expand(text, func(name string) string {
		name, fallback, _ := strings.Cut(name, ":-")
		if value := s.Getenv(name); value != "" {
			return value
		}
		unset = unset || fallback == ""
		return os.Expand(fallback, s.Getenv)
	})
	if unset {
		return ""
	}
	return paths.ExpandHome(text, s.Home)
}

func (s survey) addMoved() {
	for _, row := range movedPlaces() {
		at, name := s.expand(row.At), s.expand(row.Place)
		if strings.Contains(row.At, "*") {
			packages, _ := filepath.Glob(at)
			for _, dir := range packages {
				s.addAlias(dir, alias{name, declared})
			}
			continue
		}
		for _, path := range filepath.SplitList(at) {
			if path, err := filepath.Abs(path); err == nil && s.link(path, alias{name, declared}) {
				s.inspect(s.root.descend(name), paths.Canonical(path), name, 0)
			}
		}
	}
}

// link makes an alias of where path leads, unless that is a device such as /dev/null, or holds the whole home.
func (s survey) link(path string, a alias) bool {
	target := paths.Canonical(path)
	if dangling, err := os.Readlink(target); err == nil {
		if !filepath.IsAbs(dangling) {
			dangling = filepath.Join(filepath.Dir(target), dangling)
		}
		target = paths.Canonical(dangling)
	}
	if info, err := os.Stat(target); err == nil && !info.IsDir() && !info.Mode().IsRegular() || paths.Within(s.Home, target) {
		return false
	}
	s.addAlias(target, a)
	return target != a.name
}

// explore looks at what the patterns name in the folder dir, which stands for name.
func (s survey) explore(n *node, dir, name string) {
	for child, next := range n.named {
		s.inspect(next, filepath.Join(dir, child), filepath.Join(name, child), 0)
	}
	if len(n.wild) == 0 {
		return
	}
	for _, child := range list(dir) {
		for _, w := range n.wild {
			if w.matches(child) {
				s.inspect(w.next, filepath.Join(dir, child), filepath.Join(name, child), 0)
			}
		}
	}
}

// inspect notes the other names of one file or folder. depth counts the folders between it and its place.
func (s survey) inspect(n *node, path, name string, depth int) {
	info, err := os.Lstat(path)
	if err != nil {
		return
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		info, err = os.Stat(path)
		// A store also links to plugins and to folders of other things.
		if depth > 0 && err == nil && isRunnable(info) && paths.Of(name) >= paths.Guarded || !s.link(path, alias{name, linked}) || err != nil {
			return
		}
		path = paths.Canonical(path)
	}
	if !info.IsDir() {
		if stat, ok := info.Sys().(*syscall.Stat_t); ok && info.Mode().IsRegular() && stat.Nlink > 1 && !isRunnable(info) {
			s.hardLinks[fileID{stat.Dev, stat.Ino}] = name
		}
		if startUp := s.match(name).StartUp; startUp.Place != nil && startUp.Kind == Shell {
			s.addSourced(path)
		}
		return
	}
	s.explore(n, path, name)
	if depth < searchDepth && (depth > 0 || n.isSearched()) {
		for _, child := range list(path) {
			s.inspect(new(node), filepath.Join(path, child), filepath.Join(name, child), depth+1)
		}
	}
}

func isRunnable(info fs.FileInfo) bool { return info.IsDir() || info.Mode()&0o111 != 0 }

// isSearched reports whether anything in the node's folder may be a store or a start-up file.
func (n *node) isSearched() bool {
	for _, place := range n.places {
		if place.Zone == "" && place.isTree() && !place.Own {
			return true
		}
	}
	return n.anyDepth != nil
}

func list(dir string) []string {
	file, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	names, _ := file.Readdirnames(searchEntries)
	return names
}

// addSourced makes a start-up file of each file that a shell's start-up file reads with `source` or `.`.
func (s survey) addSourced(script string) {
	if s.sourced[script] {
		return
	}
	s.sourced[script] = true
	text, _ := textfile.ReadRegular(script, 1)
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(strings.NewReplacer(`"`, "", "'", "", ";", " ", `\`, "").Replace(line))
		for i := 1; i < len(words); i++ {
			if words[i-1] != "source" && words[i-1] != "." {
				continue
			}
			if path := s.expand(words[i]); filepath.IsAbs(path) {
				if path = paths.Canonical(path); !s.match(path).zone.Zone.Disposable() && !paths.Plumbing(path) {
					s.put(path, &Place{Pattern: path, Kind: Shell})
					s.addSourced(path)
				}
			}
		}
	}
}
