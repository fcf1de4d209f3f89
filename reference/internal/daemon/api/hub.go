package api

import (
	"encoding/json"
	"log/slog"
	"sync"

	"github.com/google/uuid"
)

// backlog is how many frames a subscriber may fall behind before it misses some.
const backlog = 1024

// Hub hands frames to the connected WebSockets. The zero value is ready to use.
type Hub struct {
	mu          sync.Mutex // guards subscribers and closed
	subscribers map[*subscriber]struct{}
	closed      bool
	streams     sync.WaitGroup
}

type subscriber struct {
	session uuid.UUID // uuid.Nil receives every frame
	frames  chan []byte
}

// Publish sends a frame, as JSON, to /ws/live, and to the stream of the session unless that is
// uuid.Nil. It never waits: a slow client misses the frame.
func (h *Hub) Publish(session uuid.UUID, frame any) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.subscribers) == 0 {
		return
	}
	text, err := json.Marshal(frame)
	if err != nil {
		slog.Error("cannot encode a frame", "error", err)
		return
	}
	for s := range h.subscribers {
		if s.session != uuid.Nil && s.session != session {
			continue
		}
		select {
		case s.frames <- text:
		default:
		}
	}
}

// subscribe returns nil once the hub is closed. Otherwise the caller must unsubscribe.
func (h *Hub) subscribe(session uuid.UUID) *subscriber {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil
	}
	if h.subscribers == nil {
		h.subscribers = map[*subscriber]struct{}{}
	}
	s := &subscriber{session: session, frames: make(chan []byte, backlog)}
	h.subscribers[s] = struct{}{}
	h.streams.Add(1)
	return s
}

func (h *Hub) unsubscribe(s *subscriber) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.subscribers, s)
	h.streams.Done()
}

// Watched reports whether any stream is open.
func (h *Hub) Watched() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.subscribers) > 0
}
