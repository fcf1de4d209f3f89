package api

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/google/uuid"

	"grith-conformance/reference/internal/plumbing/jsonvalue"
	"grith-conformance/reference/internal/wire"
)

const (
	maxEventBytes = 64<<10 - 1
	// farewellTimeout bounds the wait for clients to take the last frame and the close.
	farewellTimeout = 500 * time.Millisecond
	// ShutdownMessage is said to whoever asked for a shutdown, and on every stream.
	ShutdownMessage = "Dashboard server is shutting down"
)

// Routes returns both streams and the route that feeds them. isSession says whether a session
// is registered.
func (h *Hub) Routes(isSession func(uuid.UUID) bool) []Route {
	return []Route{
		{wire.Publish, IPC, h.inject},
		{"GET /ws/live", Stream, func(w http.ResponseWriter, r *http.Request) { h.stream(w, r, uuid.Nil) }},
		{"GET /ws/supervisor/{id}", Stream, func(w http.ResponseWriter, r *http.Request) {
			switch id, ok := PathID(w, r); {
			case !ok:
			case !isSession(id):
				Error(w, http.StatusNotFound, "SESSION_NOT_FOUND", "session not found")
			default:
				h.stream(w, r, id)
			}
		}},
	}
}

func (t tokens) guardStream(w http.ResponseWriter, r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		if parsed, err := url.Parse(origin); err != nil || !strings.EqualFold(parsed.Host, r.Host) {
			Error(w, http.StatusForbidden, "WS_ORIGIN_FORBIDDEN", "the Origin of a WebSocket must be its Host")
			return false
		}
	}
	ok := matches(r.URL.Query().Get("token"), t.Dashboard)
	if !ok {
		Error(w, http.StatusUnauthorized, "WS_TOKEN_REQUIRED", "missing or invalid ?token=")
	}
	return ok
}

func (h *Hub) stream(w http.ResponseWriter, r *http.Request, session uuid.UUID) {
	// Subscribing first means that a client misses nothing sent after its handshake.
	s := h.subscribe(session)
	if s == nil {
		Error(w, http.StatusServiceUnavailable, "SHUTTING_DOWN", ShutdownMessage)
		return
	}
	defer h.unsubscribe(s)
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = conn.CloseNow() }()

	ctx, disconnected := context.WithCancel(context.WithoutCancel(r.Context()))
	defer disconnected()
	go func() {
		defer disconnected()
		discardMessages(ctx, conn)
	}()
	for {
		select {
		case <-ctx.Done():
			return
		case frame, open := <-s.frames:
			if !open {
				_ = conn.Close(websocket.StatusGoingAway, ShutdownMessage)
				return
			}
			if conn.Write(ctx, websocket.MessageText, frame) != nil {
				return
			}
		}
	}
}

// discardMessages reads until the connection ends. Reading is also what answers a ping.
func discardMessages(ctx context.Context, conn *websocket.Conn) {
	conn.SetReadLimit(-1) // nothing is kept, so no size is too large
	for {
		_, message, err := conn.Reader(ctx)
		if err != nil {
			return
		}
		if _, err := io.Copy(io.Discard, message); err != nil {
			return
		}
	}
}

// Close tells every stream that the daemon is stopping, and ends it.
func (h *Hub) Close() {
	h.Publish(uuid.Nil, map[string]string{"type": "server_shutdown", "message": ShutdownMessage})
	h.mu.Lock()
	h.closed = true
	for s := range h.subscribers {
		close(s.frames)
	}
	clear(h.subscribers)
	h.mu.Unlock()

	ended := make(chan struct{})
	go func() {
		h.streams.Wait()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(farewellTimeout):
	}
}

func (h *Hub) inject(w http.ResponseWriter, r *http.Request) {
	body, ok := ReadBody(w, r, maxEventBytes)
	if !ok {
		return
	}
	// A text frame that is not UTF-8 would make every browser hang up.
	body = []byte(strings.ToValidUTF8(string(body), "\uFFFD"))
	var fields map[string]json.RawMessage
	if jsonvalue.Decode(body, &fields) != nil || fields == nil {
		Error(w, http.StatusBadRequest, "INVALID_EVENT", "an event must be a JSON object")
		return
	}
	if _, typed := fields["type"]; !typed {
		Error(w, http.StatusBadRequest, "MISSING_TYPE", "an event must have a `type`")
		return
	}
	var session uuid.UUID
	if jsonvalue.Decode(fields["session_id"], &session) != nil {
		session = uuid.Nil // the event belongs to no session, and goes to /ws/live alone
	}
	h.Publish(session, json.RawMessage(body))
	w.WriteHeader(http.StatusAccepted)
}
