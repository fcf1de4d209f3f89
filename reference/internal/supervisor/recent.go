package supervisor

import (
	"hash/maphash"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"grith-conformance/reference/internal/paths"
)

// recentLimit keeps a session's memory flat. Forgetting is always safe: the call
// is only scored, or reported, once more.
const recentLimit = 2048

// recent is a set whose members lapse after a window.
type recent[K comparable] struct {
	window time.Duration
	mu     sync.RWMutex // guards noted
	noted  map[K]time.Time
}

func (r *recent[K]) covers(key K) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	noted, ok := r.noted[key]
	return ok && time.Since(noted) < r.window
}

func (r *recent[K]) note(key K) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.noted == nil || len(r.noted) == recentLimit {
		r.noted = map[K]time.Time{}
	}
	r.noted[key] = time.Now()
}

// descriptor is what read batching goes by. The path is part of it because a
// number can be closed and opened again within the window.
type descriptor struct {
	pid, fd int
	path    string
}

// reported keeps a tool that retries a refused call from flooding the review
// queue and the terminal. The audit log still has every attempt.
type reported struct{ recent[string] }

func (r *reported) first(call string) bool {
	call = call[:min(len(call), noticeText)]
	if r.covers(call) {
		return false
	}
	r.note(call)
	return true
}

// temporary holds the entries of /tmp that the session has been allowed to create.
type temporary struct{ recent[string] }

func (t *temporary) claim(path string) {
	if name, ok := strings.CutPrefix(path, "/tmp/"); ok && !strings.Contains(name, "/") {
		t.note(name)
	}
}

func (t *temporary) holds(path string) bool {
	rest, ok := strings.CutPrefix(path, "/tmp/")
	name, _, _ := strings.Cut(rest, "/")
	return ok && t.covers(name) && paths.Of(path) < paths.Credential
}

// pathCache remembers paths with no lock and no growth: each has one slot, and a
// newcomer evicts whichever was there.
type pathCache struct {
	seed  maphash.Seed
	slots [4096]atomic.Pointer[string]
}

func (c *pathCache) slot(path string) *atomic.Pointer[string] {
	return &c.slots[maphash.String(c.seed, path)%uint64(len(c.slots))]
}

func (c *pathCache) has(path string) bool {
	held := c.slot(path).Load()
	return held != nil && *held == path
}

func (c *pathCache) add(path string) { c.slot(path).Store(new(path)) }
