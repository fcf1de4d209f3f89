package history

import (
	"time"

	"github.com/google/uuid"
)

// Containment is the state of a session's two independent containments.
type Containment struct {
	// Sticky is set by High taint and lasts until the session ends.
	Sticky bool
	// Windowed is set while the timed window is open, for Remaining more.
	Windowed  bool
	Remaining time.Duration
}

type containment struct {
	sticky     bool
	windowEnds time.Time
}

func (c containment) windowOpen(now time.Time) bool { return !now.After(c.windowEnds) }

func (c containment) active(now time.Time) bool { return c.sticky || c.windowOpen(now) }

// Containment reports how a session is contained. An unknown session is not.
func (s *Store) Containment(id uuid.UUID) Containment {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.scopes[Session(id)]
	if held == nil {
		return Containment{}
	}
	state := Containment{Sticky: held.containment.sticky}
	if now := s.now(); held.containment.windowOpen(now) {
		state.Windowed, state.Remaining = true, held.containment.windowEnds.Sub(now)
	}
	return state
}

// Contain sets a session's sticky containment.
func (s *Store) Contain(id uuid.UUID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open(Session(id), s.now()).containment.sticky = true
}

// OpenWindow starts a session's containment window, or starts it again. It never shortens one, which another
// lane may have opened.
func (s *Store) OpenWindow(id uuid.UUID, length time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.now()
	if state := &s.open(Session(id), now).containment; now.Add(length).After(state.windowEnds) {
		state.windowEnds = now.Add(length)
	}
}

// ReleaseWindow closes a session's containment window and reports whether it was open. Nothing releases sticky
// containment.
func (s *Store) ReleaseWindow(id uuid.UUID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.scopes[Session(id)]
	if held == nil || !held.containment.windowOpen(s.now()) {
		return false
	}
	held.containment.windowEnds = time.Time{}
	return true
}
