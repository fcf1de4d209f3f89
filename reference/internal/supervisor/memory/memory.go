// Package memory keeps what a session's reviewer has decided: the targets and
// directories allowed or blocked, the answers that identical calls replay, and
// the rules saved for later sessions.
package memory

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"grith-conformance/reference/internal/paths"
)

// Grant names one thing that stays allowed, in the form that learned rules store.
type Grant string

// The kinds of grant. A Grant is a kind followed by its target.
const (
	ReadGrant  Grant = "ro:"
	WriteGrant Grant = "rw:"
	HostGrant  Grant = "net:"
	ExecGrant  Grant = "exec:"
	// CommandGrant spares one exact command line its review, but not its score.
	CommandGrant Grant = "command:"
)

// Memory is safe for concurrent use. Its zero value is empty and ready.
type Memory struct {
	// blocked is consulted for every file call, so it is read without a lock.
	blocked   atomic.Pointer[[]paths.Touch]
	standing  atomic.Pointer[[]Standing] // likewise
	temporary Recent[string]

	mu      sync.RWMutex // guards the fields below, and writes to blocked
	grants  map[Grant]bool
	allowed []paths.Touch
	replays map[string]replay
}

type replay struct {
	allowed bool
	until   time.Time
}

// Grant keeps a target allowed for the rest of the session.
func (m *Memory) Grant(grants ...Grant) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.grants == nil {
		m.grants = map[Grant]bool{}
	}
	for _, grant := range grants {
		m.grants[grant] = true
	}
}

// Has reports whether every one of the grants was made.
func (m *Memory) Has(grants ...Grant) bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return !slices.ContainsFunc(grants, func(grant Grant) bool { return !m.grants[grant] })
}

// GrantsFor lists the grants that a touch needs, and that its approval makes.
func GrantsFor(t paths.Touch) []Grant {
	var grants []Grant
	if t.Operations&paths.Read != 0 {
		grants = append(grants, ReadGrant+Grant(t.Path))
	}
	if t.Changes() {
		grants = append(grants, WriteGrant+Grant(t.Path))
	}
	return grants
}

// AllowDirectory keeps some operations allowed on everything beneath a directory.
func (m *Memory) AllowDirectory(scope paths.Touch) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.allowed = append(m.allowed, scope)
}

// InAllowedDirectory reports whether allowed directories cover all of the touch's
// operations. A credential store is covered only by a directory that is one, so
// that allowing ~/.config does not open ~/.config/gcloud.
func (m *Memory) InAllowedDirectory(t paths.Touch) bool { return m.InAllowedDirectoryWithin(t, "/") }

// InAllowedDirectoryWithin counts only the allowed directories that are folder or lie beneath it.
func (m *Memory) InAllowedDirectoryWithin(t paths.Touch, folder string) bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for _, scope := range m.allowed {
		if paths.Within(t.Path, scope.Path) && paths.Within(scope.Path, folder) &&
			(paths.Of(t.Path) < paths.Credential || paths.Of(scope.Path) == paths.Credential) {
			t.Operations &^= scope.Operations
		}
	}
	return t.Operations == 0
}

// BlockDirectory refuses some operations on everything beneath a directory.
func (m *Memory) BlockDirectory(scope paths.Touch) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.blocked.Store(new(append(slices.Clone(m.blocks()), scope)))
}

func (m *Memory) blocks() []paths.Touch {
	if blocks := m.blocked.Load(); blocks != nil {
		return *blocks
	}
	return nil
}

// Blocked returns the rule that refuses the touch, or "". Renaming a blocked
// directory or an ancestor is refused whatever the block's operations, since the
// rule would stay behind.
func (m *Memory) Blocked(t paths.Touch) string {
	for _, scope := range m.blocks() {
		hit := t.Operations & scope.Operations
		switch {
		case t.Operations&paths.Delete != 0 && paths.Within(scope.Path, t.Path):
			return "deny-delete-prefix:" + scope.Path
		case hit == 0 || !paths.Within(t.Path, scope.Path):
		case hit&paths.Read != 0:
			return "deny-ro-prefix:" + scope.Path
		case hit&paths.Write != 0:
			return "deny-write-prefix:" + scope.Path
		default:
			return "deny-delete-prefix:" + scope.Path
		}
	}
	return ""
}

// Remember has identical calls repeat an answer until the given time.
func (m *Memory) Remember(call string, allowed bool, until time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.replays == nil {
		m.replays = map[string]replay{}
	}
	now := time.Now()
	maps.DeleteFunc(m.replays, func(_ string, r replay) bool { return !now.Before(r.until) })
	m.replays[call] = replay{allowed, until}
}

// Replay returns the answer that an identical call got, if its window is still open.
func (m *Memory) Replay(call string) (allowed, found bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	r := m.replays[call]
	return r.allowed, time.Now().Before(r.until)
}
