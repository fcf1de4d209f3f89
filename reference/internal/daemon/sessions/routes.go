package sessions

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/plumbing/process"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/version"
)

// killGrace is how long a tool has between SIGTERM and SIGKILL.
const killGrace = 2 * time.Second

// Service serves a registry over HTTP, to supervisors and to the dashboard.
type Service struct {
	Registry *Registry
	// AuditHealth is asked before each admission: a session that cannot be recorded must not start.
	AuditHealth func() audit.Health
	// Self returns a command that runs this program with the daemon's configuration.
	Self func(args ...string) (*exec.Cmd, error)

	mu          sync.Mutex // guards launched and inventories
	launched    map[int]*launch
	inventories []wire.Inventory // oldest first
}

// Routes lists the session endpoints.
func (s *Service) Routes() []api.Route {
	return []api.Route{
		{Pattern: wire.Reserve, Access: api.IPC, Handler: s.reserve},
		{Pattern: wire.Activate, Access: api.IPC, Handler: withID(s.activate)},
		{Pattern: wire.Release, Access: api.IPC, Handler: withID(s.release)},
		{Pattern: wire.ListSessions, Access: api.IPC, Handler: s.list},
		{Pattern: "POST /api/ipc/sessions", Access: api.IPC, Handler: s.register},
		{Pattern: wire.GetSession, Access: api.IPC, Handler: withID(s.describe)},
		{Pattern: wire.Heartbeat, Access: api.IPC, Handler: withID(s.heartbeat)},
		{Pattern: wire.Unregister, Access: api.IPC, Handler: withID(s.unregister)},
		{Pattern: wire.KillSession, Access: api.IPC, Handler: withID(s.terminate)},
		{Pattern: wire.PruneSessions, Access: api.IPC, Handler: s.prune},
		{Pattern: wire.InstallInventory, Access: api.IPC, Handler: s.installInventory},
		{Pattern: "GET /api/inventory/{id}", Access: api.Read, Handler: withID(s.showInventory)},
		{Pattern: "GET /api/supervisor/sessions", Access: api.Read, Handler: s.list},
		{Pattern: "POST /api/supervisor/sessions", Access: api.Write, Handler: s.create},
		{Pattern: "GET /api/supervisor/sessions/{id}", Access: api.Read, Handler: withID(s.describe)},
		{Pattern: "DELETE /api/supervisor/sessions/{id}", Access: api.Write, Handler: withID(s.terminate)},
		{Pattern: "POST /api/supervisor/sessions/{id}/kill", Access: api.Write, Handler: withID(s.terminate)},
	}
}

func withID(next func(http.ResponseWriter, *http.Request, uuid.UUID)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if id, ok := api.PathID(w, r); ok {
			next(w, r, id)
		}
	}
}

func notFound(w http.ResponseWriter) {
	api.Error(w, http.StatusNotFound, "SESSION_NOT_FOUND", "session not found")
}

func (s *Service) list(w http.ResponseWriter, _ *http.Request) {
	api.JSON(w, http.StatusOK, s.Registry.List())
}

func (s *Service) prune(w http.ResponseWriter, _ *http.Request) {
	api.JSON(w, http.StatusOK, s.Registry.Reap())
}

func (s *Service) describe(w http.ResponseWriter, _ *http.Request, id uuid.UUID) {
	if detail, known := s.Registry.Get(id); known {
		api.JSON(w, http.StatusOK, detail)
	} else {
		notFound(w)
	}
}

func (s *Service) reserve(w http.ResponseWriter, r *http.Request) {
	var request wire.ReservationRequest
	if !api.Decode(w, r, &request) {
		return
	}
	if request.ToolName == "" {
		api.MissingField(w, "tool_name")
		return
	}
	reservation := wire.Reservation{ExpiresInSeconds: int(ReservationLife.Seconds())}
	if refused := s.admit(func() (err error) { reservation.ID, err = s.Registry.Reserve(); return err }); refused != nil {
		refused.tellSupervisor(w, r)
		return
	}
	api.JSON(w, http.StatusCreated, reservation)
}

func (s *Service) release(w http.ResponseWriter, _ *http.Request, reservation uuid.UUID) {
	s.Registry.Release(reservation)
	w.WriteHeader(http.StatusNoContent)
}

func (s *Service) register(w http.ResponseWriter, r *http.Request) { s.activate(w, r, uuid.Nil) }

func (s *Service) activate(w http.ResponseWriter, r *http.Request, reservation uuid.UUID) {
	snapshot, ok := s.readSnapshot(w, r)
	if !ok {
		return
	}
	if refused := s.admit(func() error { return s.Registry.Admit(reservation, snapshot) }); refused != nil {
		refused.tellSupervisor(w, r)
		return
	}
	s.announce(snapshot)
	w.WriteHeader(http.StatusCreated)
}

// heartbeat registers an unknown session, which is how one outlives a restart of the daemon.
func (s *Service) heartbeat(w http.ResponseWriter, r *http.Request, id uuid.UUID) {
	snapshot, ok := s.readSnapshot(w, r)
	switch {
	case !ok:
	case snapshot.ID != id:
		api.Text(w, http.StatusBadRequest, "path ID does not match body ID")
	case !s.Registry.Heartbeat(snapshot):
		if refused := s.admit(func() error { return s.Registry.Admit(uuid.Nil, snapshot) }); refused != nil {
			refused.disown(w)
		}
	}
}

func (s *Service) readSnapshot(w http.ResponseWriter, r *http.Request) (wire.Snapshot, bool) {
	snapshot := wire.Snapshot{RootPID: -1}
	switch {
	case !api.Decode(w, r, &snapshot):
	case snapshot.ID == uuid.Nil:
		api.MissingField(w, "id")
	case snapshot.ToolName == "":
		api.MissingField(w, "tool_name")
	case snapshot.RootPID < 0 || snapshot.RootPID > math.MaxUint32:
		api.MissingField(w, "root_pid")
	default:
		s.rename(&snapshot)
		return snapshot, true
	}
	return snapshot, false
}

func (s *Service) unregister(w http.ResponseWriter, _ *http.Request, id uuid.UUID) {
	if s.Registry.End(id) {
		w.WriteHeader(http.StatusNoContent)
	} else {
		notFound(w)
	}
}

func (s *Service) terminate(w http.ResponseWriter, _ *http.Request, id uuid.UUID) {
	last, root, known := s.Registry.Unseat(id)
	if !known {
		notFound(w)
		return
	}
	// A session lasts as long as any of its processes, so once the root has gone its
	// supervisor is told to end the rest.
	if supervisor := process.Find(last.SupervisorPID); !last.ListedOnly && supervisor.PID > 1 && supervisor.PID != os.Getpid() {
		go func() {
			root.Wait(2 * killGrace)
			_ = supervisor.Signal(unix.SIGTERM)
		}()
	}
	api.JSON(w, http.StatusOK, wire.Termination{
		ID: id, Status: "terminated", ToolName: last.ToolName, FinalStats: last.Stats,
		InterceptionStopped: !last.ListedOnly && end(root),
	})
}

// end sends SIGTERM, and later SIGKILL, since a tool may ignore the first. Init and the daemon
// itself are never a session's root, whatever a client claims.
func end(root process.Process) bool {
	if root.PID <= 1 || root.PID == os.Getpid() || root.Signal(unix.SIGTERM) != nil {
		return false
	}
	time.AfterFunc(killGrace, func() { _ = root.Signal(unix.SIGKILL) })
	return true
}

// refusal is why a session gets no seat, in the words of each kind of client.
type refusal struct {
	status        int
	supervisorErr string // `error` on the IPC routes
	dashboardCode string // `code` on the dashboard's route
	reason        string // `reason` in the answer to a heartbeat
	message       string
	remediation   string
	limit         *wire.SessionLimit
}

// admit takes a seat with seat, unless the audit log forbids new sessions.
func (s *Service) admit(seat func() error) *refusal {
	switch health := s.AuditHealth(); {
	case health.Quarantined != "":
		return &refusal{http.StatusServiceUnavailable, "audit_chain_quarantined", "AUDIT_QUARANTINED", "audit_quarantined",
			"the audit chain is quarantined: " + health.Quarantined, version.Hint("grith audit diagnose"), nil}
	case health.ReadOnly != "":
		return &refusal{http.StatusServiceUnavailable, "audit_read_only", "AUDIT_READ_ONLY", "audit_read_only",
			"the audit database cannot be written: " + health.ReadOnly, version.Hint("grith daemon restart"), nil}
	}
	limit, full := errors.AsType[*wire.SessionLimit](seat())
	if !full {
		return nil
	}
	message := fmt.Sprintf("You're using %d of %d concurrent sessions. Raise supervisor.max_concurrent_sessions, "+
		version.Hint("or close a session with `grith exec kill <id>`."), limit.Active, limit.Limit)
	return &refusal{http.StatusTooManyRequests, "session_limit_reached", "SESSION_LIMIT_REACHED", "capacity", message, "close_session", limit}
}

func (f *refusal) tellSupervisor(w http.ResponseWriter, r *http.Request) {
	switch {
	case f.limit == nil:
		api.JSON(w, f.status, map[string]any{
			"error": f.supervisorErr, "message": f.message, "remediation": f.remediation, "records_preserved": true,
		})
	case strings.TrimSpace(r.Header.Get("Accept")) == "text/plain":
		api.Text(w, f.status, f.message)
	default:
		api.JSON(w, f.status, map[string]any{
			"error": f.supervisorErr, "message": f.message, "remediation": []string{f.remediation},
			"tier": api.Tier, "current_limit": f.limit.Limit, "active_sessions": f.limit.Active, "upgrade_url": nil,
		})
	}
}

func (f *refusal) disown(w http.ResponseWriter) {
	api.JSON(w, http.StatusConflict, map[string]any{
		"error": "session_not_tracked", "reason": f.reason, "message": f.message, "remediation": []string{f.remediation},
	})
}
