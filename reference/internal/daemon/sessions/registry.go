// Package sessions owns the daemon's registry of supervised sessions: seats and their
// reservations, heartbeats, and the eviction of the dead.
package sessions

import (
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/plumbing/process"
	"grith-conformance/reference/internal/wire"
)

const (
	// ReservationLife is how long a seat is held for a session that has not started.
	ReservationLife = 30 * time.Second
	// staleAfter is the silence after which a session whose root has gone is dead.
	staleAfter = 30 * time.Second
	// RejectionWindow is how far back refusals for want of a seat are counted.
	RejectionWindow = 7 * day
	day             = 24 * time.Hour
)

// Options configure a Registry.
type Options struct {
	// Limit is the number of seats, which sessions and reservations share.
	Limit int
	Now   func() time.Time
	// Containment returns what is left of a session's containment window.
	Containment func(uuid.UUID) time.Duration
	// Ended is called for each session that is over. It must not call the registry.
	Ended func(uuid.UUID)
}

// Registry tracks sessions. Its methods are safe for concurrent use.
type Registry struct {
	opts Options

	mu           sync.Mutex // guards everything below
	sessions     map[uuid.UUID]*session
	reservations map[uuid.UUID]time.Time // when each lapses
	rejections   map[time.Time]int       // by day
	lastOccupied time.Time
}

type session struct {
	wire.Snapshot
	root                         process.Process
	started, heartbeat, activity time.Time
}

// NewRegistry returns an empty registry.
func NewRegistry(opts Options) *Registry {
	return &Registry{
		opts:         opts,
		sessions:     map[uuid.UUID]*session{},
		reservations: map[uuid.UUID]time.Time{},
		rejections:   map[time.Time]int{},
		lastOccupied: opts.Now(),
	}
}

// Limit is the number of seats.
func (r *Registry) Limit() int { return r.opts.Limit }

// Reserve holds a seat for ReservationLife, or returns a *SessionLimit.
func (r *Registry) Reserve() (uuid.UUID, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.findSeat(); err != nil {
		return uuid.Nil, err
	}
	id := uuid.New()
	r.reservations[id] = r.opts.Now().Add(ReservationLife)
	return id, nil
}

// Release gives up a reservation, if it is held.
func (r *Registry) Release(reservation uuid.UUID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, held := r.reservations[reservation]; held {
		delete(r.reservations, reservation)
		r.lastOccupied = r.opts.Now()
	}
}

// Admit seats a session, in the reserved seat if that is still held, or returns a *SessionLimit.
// For a session that is already seated it counts as a heartbeat.
func (r *Registry) Admit(reservation uuid.UUID, snapshot wire.Snapshot) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.reservations, reservation)
	if r.refresh(snapshot) {
		return nil
	}
	if err := r.findSeat(); err != nil {
		return err
	}
	now := r.opts.Now()
	r.sessions[snapshot.ID] = &session{
		Snapshot: snapshot, root: process.Find(snapshot.RootPID), started: now, heartbeat: now, activity: now,
	}
	return nil
}

// Heartbeat updates a session, and reports whether it is known.
func (r *Registry) Heartbeat(snapshot wire.Snapshot) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.refresh(snapshot)
}

func (r *Registry) refresh(snapshot wire.Snapshot) bool {
	s, known := r.sessions[snapshot.ID]
	if !known {
		return false
	}
	s.heartbeat = r.opts.Now()
	if snapshot.Stats.Scored() > s.Stats.Scored() {
		s.activity = s.heartbeat
	}
	if snapshot.RootPID != s.RootPID {
		s.root = process.Find(snapshot.RootPID)
	}
	s.Snapshot = snapshot
	return true
}

func (r *Registry) findSeat() error {
	if r.taken() >= r.opts.Limit {
		r.reap()
	}
	if taken := r.taken(); taken >= r.opts.Limit {
		r.rejections[r.opts.Now().Truncate(day)]++
		return &wire.SessionLimit{Limit: r.opts.Limit, Active: taken}
	}
	return nil
}

func (r *Registry) taken() int { return len(r.sessions) + len(r.reservations) }

// End unregisters a session that is over, and reports whether it was registered.
func (r *Registry) End(id uuid.UUID) bool {
	_, _, known := r.Unseat(id)
	r.opts.Ended(id)
	return known
}

// Unseat unregisters a session whose processes may still run, so what the filters know of it
// is kept. It returns the last snapshot and the root process.
func (r *Registry) Unseat(id uuid.UUID) (last wire.Snapshot, root process.Process, known bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s, known := r.sessions[id]
	if !known {
		return wire.Snapshot{}, process.Process{}, false
	}
	r.remove(id)
	return s.Snapshot, s.root, true
}

func (r *Registry) remove(id uuid.UUID) {
	delete(r.sessions, id)
	r.lastOccupied = r.opts.Now()
}

// Reap drops lapsed reservations, and sessions that have both lost their root and gone silent.
func (r *Registry) Reap() wire.Pruned {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.reap()
}

func (r *Registry) reap() wire.Pruned {
	now, before := r.opts.Now(), len(r.sessions)
	maps.DeleteFunc(r.reservations, func(_ uuid.UUID, lapses time.Time) bool { return !now.Before(lapses) })
	maps.DeleteFunc(r.rejections, func(when time.Time, _ int) bool { return now.Sub(when) > RejectionWindow })
	for id, s := range r.sessions {
		if now.Sub(s.heartbeat) > staleAfter && !s.root.Alive() {
			r.remove(id)
			r.opts.Ended(id)
		}
	}
	return wire.Pruned{Reaped: before - len(r.sessions), Remaining: len(r.sessions)}
}

// IdleFor is how long every seat has been free.
func (r *Registry) IdleFor() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.taken() > 0 {
		return 0
	}
	return r.opts.Now().Sub(r.lastOccupied)
}

// Rejections counts the refusals for want of a seat within RejectionWindow.
func (r *Registry) Rejections() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	total := 0
	for _, count := range r.rejections {
		total += count
	}
	return total
}

// Has reports whether a session is registered.
func (r *Registry) Has(id uuid.UUID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sessions[id] != nil
}

// Get describes one session.
func (r *Registry) Get(id uuid.UUID) (wire.SessionDetail, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s, known := r.sessions[id]
	if !known {
		return wire.SessionDetail{}, false
	}
	return wire.SessionDetail{SessionSummary: r.summarise(s), ProcessTreePIDs: append([]int{}, s.ProcessTreePIDs...)}, true
}

// List describes every session, oldest first.
func (r *Registry) List() wire.SessionList {
	r.mu.Lock()
	defer r.mu.Unlock()
	list := wire.SessionList{Sessions: []wire.SessionSummary{}, Total: len(r.sessions)}
	byAge := func(a, b *session) int { return a.started.Compare(b.started) }
	for _, s := range slices.SortedFunc(maps.Values(r.sessions), byAge) {
		list.Sessions = append(list.Sessions, r.summarise(s))
	}
	return list
}

func (r *Registry) summarise(s *session) wire.SessionSummary {
	now := r.opts.Now()
	return wire.SessionSummary{
		ID: s.ID, ToolName: s.ToolName, ProjectName: s.ProjectName, CWD: s.CWD, TTY: s.TTY, RootPID: s.RootPID,
		UptimeSeconds:               int64(now.Sub(s.started).Seconds()),
		LastActivitySeconds:         int64(now.Sub(s.activity).Seconds()),
		Stats:                       s.Stats,
		ContainmentRemainingSeconds: int64(math.Ceil(r.opts.Containment(s.ID).Seconds())),
	}
}
