// Package history owns what the context filters remember between calls: one bounded scope for each session or
// conversation, its containment, and the rules by which a scope is freed.
package history

import (
	"crypto/sha256"
	"sync"
	"time"

	"github.com/google/uuid"
)

const (
	// MaxScopes is the number of sessions and conversations remembered at once.
	MaxScopes = 4096
	// IdleLimit is how long a scope outlives its last call when no live session owns it. Taint lasts as long, so a
	// conversation that is swept has nothing left to lose.
	IdleLimit = time.Hour
)

// Key names a scope. A session and a conversation never share one, even when their ids are spelled alike.
type Key struct {
	session      uuid.UUID
	conversation [sha256.Size]byte // a hash, since the caller chooses the id's length
}

// Session is the key of a session's scope.
func Session(id uuid.UUID) Key { return Key{session: id} }

// Conversation is the key of a conversation's scope, which may span sessions.
func Conversation(id string) Key { return Key{conversation: sha256.Sum256([]byte(id))} }

// Store holds every scope. It is safe for concurrent use.
type Store struct {
	*shared
	lane int
}

type shared struct {
	now func() time.Time

	mu     sync.Mutex // guards scopes, and each scope's lastUsed and containment
	scopes map[Key]*scope
}

type scope struct {
	lastUsed    time.Time
	containment containment

	mu     sync.Mutex  // guards states; one session's filters never wait for another's
	states map[any]any // a *T under its slotKey[T]
}

// NewStore returns an empty store that reads the time from now.
func NewStore(now func() time.Time) *Store {
	return &Store{shared: &shared{now: now, scopes: map[Key]*scope{}}}
}

// NextLane returns the store for a second set of filters that sees the same calls. Its filters keep their state apart,
// so that no call is counted twice, while containment and the scopes' lifetimes are shared.
func (s *Store) NextLane() *Store { return &Store{s.shared, s.lane + 1} }

// End frees a session's scope and returns how many filters had state in it. Conversations outlive their sessions.
func (s *Store) End(id uuid.UUID) int {
	s.mu.Lock()
	ended := s.scopes[Session(id)]
	delete(s.scopes, Session(id))
	s.mu.Unlock()
	if ended == nil {
		return 0
	}
	ended.mu.Lock()
	defer ended.mu.Unlock()
	return len(ended.states)
}

// Sweep frees the scopes that have been idle for IdleLimit, except those of live sessions and those whose containment
// window is still open. alive is called with no lock held.
func (s *Store) Sweep(alive func(uuid.UUID) bool) {
	for _, key := range s.idleKeys() {
		if key == Session(key.session) && alive(key.session) {
			continue
		}
		s.mu.Lock()
		if held := s.scopes[key]; held != nil && held.idle(s.now()) {
			delete(s.scopes, key)
		}
		s.mu.Unlock()
	}
}

func (s *Store) idleKeys() []Key {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.now()
	var keys []Key
	for key, held := range s.scopes {
		if held.idle(now) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (c *scope) idle(now time.Time) bool {
	return now.Sub(c.lastUsed) > IdleLimit && !c.containment.windowOpen(now)
}

// open returns the scope of key, creating it if need be. The caller holds s.mu.
func (s *Store) open(key Key, now time.Time) *scope {
	held := s.scopes[key]
	if held == nil {
		if len(s.scopes) >= MaxScopes {
			s.evictOne(now)
		}
		held = &scope{states: map[any]any{}}
		s.scopes[key] = held
	}
	held.lastUsed = now
	return held
}

// evictOne drops the least recently used scope. Contained ones go last, so that a flood of new sessions cannot lift
// a containment.
func (s *Store) evictOne(now time.Time) {
	var victimKey Key
	var victim *scope
	for key, held := range s.scopes {
		if victim == nil || held.evictsBefore(victim, now) {
			victimKey, victim = key, held
		}
	}
	delete(s.scopes, victimKey)
}

func (c *scope) evictsBefore(other *scope, now time.Time) bool {
	if mine, theirs := c.containment.active(now), other.containment.active(now); mine != theirs {
		return theirs
	}
	return c.lastUsed.Before(other.lastUsed)
}

// Slot is one filter's place in every scope. The zero value of T is the state of a scope that has seen no call.
type Slot[T any] struct{ store *Store }

// slotKey tells slots apart by type, so that an engine which is built anew for a session finds that session's state.
type slotKey[T any] struct{ lane int }

// NewSlot returns the place for a T in every scope of the store.
func NewSlot[T any](store *Store) Slot[T] { return Slot[T]{store} }

// Update calls change with the scope's state and the current time, which never runs backwards within a scope. change
// has the state to itself and must not keep it.
func (s Slot[T]) Update(key Key, change func(state *T, now time.Time)) {
	s.store.mu.Lock()
	held := s.store.open(key, s.store.now())
	s.store.mu.Unlock()

	held.mu.Lock()
	defer held.mu.Unlock()
	slot := slotKey[T]{s.store.lane}
	state, ok := held.states[slot].(*T)
	if !ok {
		state = new(T)
		held.states[slot] = state
	}
	change(state, s.store.now())
}
