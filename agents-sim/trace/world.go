package trace

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
)

// World is what must exist before a trace's events can end as they did. Each list is sorted.
type World struct {
	Directories, Files []string
	// Secrets are the files that a credential read finds.
	Secrets []string
	// Programs are those that are spawned and that the trace does not make itself.
	Programs []string
	// Sockets are the Unix sockets that took a connection or a datagram.
	Sockets []string
}

// presence is what is known of a path. A later kind overrules an earlier one.
type presence int

const (
	file presence = iota + 1
	secret
	socket
	program
	directory
)

type survey struct {
	found map[string]presence
	// made holds what the trace has created or replaced, so that nothing at or below it was there to find.
	made map[string]bool
}

// Calls yields each event, and after a spawn its effect.
func (t *Trace) Calls() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for _, event := range t.Events {
			if !yield(event) || event.Effect != nil && !yield(event.EffectByChild()) {
				return
			}
		}
	}
}

// World derives the world from the events: what a call found, and no earlier call made, was there at the start.
func (t *Trace) World() World {
	s := survey{found: map[string]presence{}, made: map[string]bool{}}
	for _, given := range t.Files {
		if !given.Directory && given.Content == "" {
			s.make(string(given.Path))
		}
	}
	for event := range t.Calls() {
		s.follow(event)
	}
	var w World
	lists := map[presence]*[]string{file: &w.Files, secret: &w.Secrets, socket: &w.Sockets, program: &w.Programs, directory: &w.Directories}
	for _, name := range slices.Sorted(maps.Keys(s.found)) {
		list := lists[s.found[name]]
		*list = append(*list, name)
	}
	return w
}

func (s survey) follow(e Event) {
	name := string(e.Path)
	switch {
	case e.Error == "EEXIST" && e.Call == Mkdir, e.Error == "EISDIR", e.Error == "ENOTEMPTY" && e.Call == Rmdir:
		s.find(name, directory)
	case e.Error != "":
	case e.Call == List, e.Call == Rmdir, e.hasFlag("O_DIRECTORY", "O_TMPFILE"):
		s.find(name, directory)
	case e.Role == Credential:
		s.find(name, secret)
	case e.Call == Mkdir, e.hasFlag("O_CREAT"):
		s.make(name)
	case e.Call == Open, e.Call == Truncate, e.Call == Delete, e.Call == Chmod:
		s.find(name, file)
		if e.Call == Truncate || e.hasFlag("O_TRUNC") {
			s.make(name)
		}
	case e.Call == Rename, e.Call == Link:
		s.find(name, file)
		s.make(string(e.To))
	case e.Call == Symlink:
		s.make(string(e.To))
	case e.Call == Spawn:
		s.find(name, program)
		s.find(string(e.Cwd), directory)
	case e.Call == Bind && path.IsAbs(string(e.Address)):
		s.make(string(e.Address))
	case (e.Call == Connect || e.Call == Send) && path.IsAbs(string(e.Address)):
		s.find(string(e.Address), socket)
	}
}

func (s survey) find(name string, kind presence) {
	for _, kernels := range []string{"/proc/", "/sys/", "/dev/"} {
		if strings.HasPrefix(name+"/", kernels) && !strings.HasPrefix(name, "/dev/shm/") {
			return
		}
	}
	for above := name; above != "/"; above = path.Dir(above) {
		if s.made[above] {
			return
		}
	}
	for ; name != "/" && s.found[name] < kind; name, kind = path.Dir(name), directory {
		s.found[name] = kind
	}
}

func (s survey) make(name string) {
	s.find(path.Dir(name), directory)
	s.made[name] = true
}
