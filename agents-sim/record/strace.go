package record

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// straceSource reads strace's lines, puts interrupted ones together, and tells which task made each call.
type straceSource struct {
	*builder
	prefix, attached *regexp.Regexp
	// broken is the start of a line into which strace printed a message of its own.
	broken string
	// unfinished holds the first half of each task's call in progress.
	unfinished map[int]string
	// early holds children that were seen before the clone that made them returned.
	early map[int]bool
	// midnights counts the days that a time of day has wrapped.
	midnights time.Duration
}

// unnamed is the id of the first task while strace, writing to a terminal, shows none.
const unnamed = 0

func newStraceSource(b *builder) *straceSource {
	return &straceSource{
		builder: b, unfinished: map[int]string{}, early: map[int]bool{},
		prefix: regexp.MustCompile(`^(?:\[pid +(\d+)(?:<[^>]*>)?\] +|(\d+)(?:<[^>]*>)? +)?` +
			`(?:(\d\d:\d\d:\d\d(?:\.\d+)?|\d+\.\d+) +(?:\(\+ *[\d.]+\) +)?)?(?:\[[ \da-f?]+\] +)*`),
		attached: regexp.MustCompile(`(?:[\w/]*/)?strace: Process \d+ (?:attached|detached).*$`),
	}
}

func (s *straceSource) flush() {}

func (s *straceSource) line(bytes []byte) error {
	text := s.broken + string(bytes)
	if s.broken = ""; strings.Contains(text, "strace: Process ") {
		if span := s.attached.FindStringIndex(text); span != nil {
			s.broken = text[:span[0]]
			return nil
		}
	}
	match := s.prefix.FindStringSubmatch(text)
	id, _ := strconv.Atoi(match[1] + match[2])
	s.setClock(match[3])
	text = text[len(match[0]):]
	switch {
	case strings.HasPrefix(text, "---"):
		return nil
	case strings.HasPrefix(text, "+++"):
		s.end(s.identify(id, false), text)
		return nil
	case strings.HasPrefix(text, "<... "):
		id = s.identify(id, true)
		_, rest, _ := strings.Cut(text, " resumed>")
		start, found := s.unfinished[id]
		if delete(s.unfinished, id); !found {
			return nil // The call began before strace attached.
		}
		text = start + rest
	case !startsCall(text):
		return errors.New("not a line of strace's")
	default:
		id = s.identify(id, false)
	}
	if end := strings.LastIndexByte(text, '<'); end >= 0 && strings.HasSuffix(text, " ...>") {
		s.unfinished[id] = text[:end]
		s.forgetEvicted()
		return nil
	}
	call, err := parseCall(text)
	if err == nil {
		s.apply(s.task(id, nil), call)
	}
	return err
}

func (s *straceSource) forgetEvicted() {
	if len(s.unfinished)+len(s.early) > 4*maxTasks {
		maps.DeleteFunc(s.unfinished, func(id int, _ string) bool { return s.tasks[id] == nil })
		clear(s.early)
	}
}

func (s *straceSource) setClock(stamp string) {
	const day = 24 * time.Hour
	if stamp == "" {
		return
	}
	if parts := strings.Split(stamp, ":"); len(parts) == 3 {
		sinceMidnight, _ := time.ParseDuration(parts[0] + "h" + parts[1] + "m" + parts[2] + "s")
		if s.midnights+sinceMidnight < s.now-day/2 {
			s.midnights += day
		}
		s.now = s.midnights + sinceMidnight
	} else if seconds, _ := time.ParseDuration(stamp + "s"); seconds > 365*day {
		s.now = seconds // -ttt
	} else {
		s.now += seconds // -r
	}
}

// identify makes sure that the line's task is known, and returns its id.
func (s *straceSource) identify(id int, resumes bool) int {
	if id == unnamed && len(s.tasks) > 0 {
		// strace leaves the id out whenever only one task is left.
		return slices.Min(slices.Collect(maps.Keys(s.tasks)))
	}
	if s.tasks[id] != nil {
		return id
	}
	parent, cloning := s.cloning()
	switch first := s.tasks[unnamed]; {
	case first != nil && (resumes || !cloning):
		s.tasks[id] = first
		delete(s.tasks, unnamed)
		s.inherit(id, unnamed)
	case cloning:
		s.adopt(s.tasks[parent], id, s.unfinished[parent])
		s.early[id] = true
	default:
		s.task(id, nil)
	}
	return id
}

// cloning finds the task that has been longest in a clone, which is the likeliest parent of a newcomer.
func (s *straceSource) cloning() (parent int, found bool) {
	for id, text := range s.unfinished {
		name, _, _ := strings.Cut(text, "(")
		if t := s.tasks[id]; t != nil && isClone(name) && (!found || t.lastSeen < s.tasks[parent].lastSeen) {
			parent, found = id, true
		}
	}
	return parent, found
}

func isClone(name string) bool {
	return name == "clone" || name == "clone3" || name == "fork" || name == "vfork"
}

func (s *straceSource) adopt(parent *task, id int, call string) {
	if child := s.task(id, parent); !strings.Contains(call, "CLONE_FILES") {
		child.files = &descriptors{cwd: parent.files.cwd, open: maps.Clone(parent.files.open)}
	}
}

func (s *straceSource) inherit(heir, id int) {
	if text, found := s.unfinished[id]; found {
		s.unfinished[heir] = text
	}
	delete(s.unfinished, id)
}

func (s *straceSource) end(id int, text string) {
	// When a thread execs, it takes over the id of its group's first.
	if thread, superseded := strings.CutPrefix(text, "+++ superseded by execve in pid "); superseded {
		former, _ := strconv.Atoi(strings.TrimSuffix(thread, " +++"))
		s.inherit(id, former)
		id = former
	}
	delete(s.unfinished, id)
	s.exit(id)
}
