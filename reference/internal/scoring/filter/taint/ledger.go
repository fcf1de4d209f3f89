package taint

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/history"
)

const (
	// maxEntries bounds each table of a ledger. The scope's level is kept apart, so a flood cannot wash it out.
	maxEntries = 1024
	// longestPath is Linux's limit: a longer argument names no file.
	longestPath = 4096
)

// ledger is what one session or conversation has touched.
type ledger struct {
	levels     [call.TaintHigh + 1]time.Time // when each level was last registered
	categories map[string]time.Time          // likewise, by source category
	paths      map[string]time.Time
	names      map[string]string // sensitive basename to tainted path
	processes  map[int64]call.Taint
	variables  map[string]bool // shell variables assigned from a secret one
	lastRead   time.Time
	piped      bool
}

func live(registered, now time.Time) bool { return now.Sub(registered) <= Lifetime() }

// Lifetime is how long a path stays tainted.
func Lifetime() time.Duration { return history.Seconds(limit("lifetime_seconds")) }

// put adds to a bounded table. When it is full an arbitrary entry makes room, so that no one can choose which.
func put[K comparable, V any](table *map[K]V, key K, value V) {
	if *table == nil {
		*table = map[K]V{}
	}
	if _, known := (*table)[key]; !known && len(*table) >= maxEntries {
		for victim := range *table {
			delete(*table, victim)
			break
		}
	}
	(*table)[key] = value
}

func (l *ledger) register(file string, level call.Taint, now time.Time) {
	l.levels[level] = now
	put(&l.categories, categoryOf(file), now)
	if len(file) > longestPath || file == "" {
		return
	}
	if len(l.paths) >= maxEntries {
		maps.DeleteFunc(l.paths, func(_ string, registered time.Time) bool { return !live(registered, now) })
	}
	put(&l.paths, file, now)
	// A short name such as "env" would match everywhere.
	if name := path.Base(file); len(name) >= int(limit("shortest_name")) && classify(name) != call.TaintNone {
		put(&l.names, name, file)
	}
}

func (l *ledger) level(now time.Time) call.Taint {
	level := call.TaintHigh
	for level > call.TaintNone && !live(l.levels[level], now) {
		level--
	}
	return level
}

func (l *ledger) activeCategories(now time.Time) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.categories)), func(c string) bool { return !live(l.categories[c], now) })
}

// pathNamedBy returns the tainted path that an argument refers to, as in "FILE", "--data=@FILE" or "file://FILE".
func (l *ledger) pathNamedBy(arg, cwd string, now time.Time) (string, bool) {
	for range 1 + int(limit("separators")) {
		if file, ok := l.pathAt(strings.TrimPrefix(arg, "file://"), cwd, now); ok {
			return file, true
		}
		separator := strings.IndexAny(arg, "=@")
		if separator < 0 {
			break
		}
		arg = arg[separator+1:]
	}
	return "", false
}

func (l *ledger) pathAt(candidate, cwd string, now time.Time) (string, bool) {
	if candidate == "" || len(candidate) > longestPath {
		return "", false
	}
	resolved := path.Clean(candidate)
	if !path.IsAbs(candidate) {
		resolved = path.Join(cwd, candidate)
	}
	for _, file := range []string{candidate, resolved} {
		for ; file != ""; file = file[:max(strings.LastIndexByte(file, '/'), 0)] {
			if live(l.paths[file], now) {
				return file, true
			}
		}
	}
	file := l.names[candidate[strings.LastIndexByte(candidate, '/')+1:]]
	return file, live(l.paths[file], now)
}

func (l *ledger) hasPathIn(text string, now time.Time) bool {
	for file, registered := range l.paths {
		if live(registered, now) && strings.Contains(text, file) {
			return true
		}
	}
	return false
}
