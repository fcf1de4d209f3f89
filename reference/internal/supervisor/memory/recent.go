package memory

import (
	"maps"
	"strings"
	"sync"
	"time"

	"grith-conformance/reference/internal/paths"
)

// recentLimit keeps a session's memory flat. Forgetting is always safe: the call
// is only scored, or reported, once more.
const recentLimit = 2048

// Recent is a set whose members lapse after a window. With no window they never do.
type Recent[K comparable] struct {
	Window time.Duration
	mu     sync.RWMutex // guards noted
	noted  map[K]time.Time
}

// Covers reports whether key was noted within the window.
func (r *Recent[K]) Covers(key K) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	noted, ok := r.noted[key]
	return ok && (r.Window == 0 || time.Since(noted) < r.Window)
}

// When returns the time at which key was last noted, or the zero time.
func (r *Recent[K]) When(key K) time.Time {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.noted[key]
}

// Note starts key's window.
func (r *Recent[K]) Note(key K) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.noted == nil || len(r.noted) == recentLimit {
		r.noted = map[K]time.Time{}
	}
	r.noted[key] = time.Now()
}

// Forget removes the members that stale accepts.
func (r *Recent[K]) Forget(stale func(K) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.noted, func(key K, _ time.Time) bool { return stale(key) })
}

// ClaimTemporary notes that the session was allowed to create path, if that is an entry of /tmp.
func (m *Memory) ClaimTemporary(path string) {
	if name, ok := strings.CutPrefix(path, "/tmp/"); ok && !strings.Contains(name, "/") {
		m.temporary.Note(name)
	}
}

// InTemporary reports whether path lies in such an entry.
func (m *Memory) InTemporary(path string) bool {
	rest, ok := strings.CutPrefix(path, "/tmp/")
	name, _, _ := strings.Cut(rest, "/")
	return ok && m.temporary.Covers(name) && paths.Of(path) < paths.Credential
}
