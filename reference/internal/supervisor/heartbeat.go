package supervisor

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"strings"
	"time"

	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/supervisor/provenance"
	"grith-conformance/reference/internal/wire"
)

const (
	// A session reports at busyHeartbeat while its counts change, and otherwise at
	// idleHeartbeat, which is how a restarted daemon learns of it again.
	busyHeartbeat = 250 * time.Millisecond
	idleHeartbeat = time.Second
	// inventoryDelay keeps hashing out of the tool's start, and spares a short session it altogether.
	inventoryDelay = 500 * time.Millisecond
)

func (s *Session) snapshot() wire.Snapshot {
	return wire.Snapshot{
		ID: s.gate.Journal.Session, ToolName: s.gate.Journal.Tool, RootPID: s.gate.Journal.RootPID, ProfileName: s.gate.Profile.Name,
		ProjectName: s.gate.Journal.Project, CWD: printable.UTF8(s.workspace.Launch),
		TTY:             strings.TrimPrefix(terminalName(os.Stdin), "/dev/"),
		ProcessTreePIDs: s.tree.Processes(), Stats: s.gate.Journal.Stats(),
	}
}

// sendHeartbeats keeps the daemon's view of the session current. A daemon that
// does not answer is no cause to stop, since scored calls then fail closed; one
// that answers and refuses the session starts the authority-loss clock.
func (s *Session) sendHeartbeats(ctx context.Context) {
	grace := time.Duration(s.config.Supervisor.AuthorityLostTerminateAfterSeconds) * time.Second
	var sent wire.Stats
	var sentAt, lostAt time.Time
	for ticks := time.Tick(busyHeartbeat); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if !lostAt.IsZero() && grace > 0 && time.Since(lostAt) >= grace {
			s.end("daemon_authority_lost")
			return
		}
		if s.gate.Journal.Stats() == sent && time.Since(sentAt) < idleHeartbeat {
			continue
		}
		snapshot := s.snapshot()
		sent, sentAt = snapshot.Stats, time.Now()
		// Not cancelled with ctx: a heartbeat that arrived after the session had
		// unregistered would register it again.
		switch err := s.gate.Daemon.Heartbeat(context.WithoutCancel(ctx), snapshot); {
		case errors.Is(err, client.ErrNotTracked) && lostAt.IsZero():
			lostAt = time.Now()
			slog.Warn("The daemon is no longer tracking this session.", "error", err)
		case err == nil && !lostAt.IsZero():
			lostAt = time.Time{}
			slog.Warn("the daemon is tracking this session again.")
		}
	}
}

func (s *Session) pin() { s.spawns.Inventory.Store(provenance.Pin(s.gate.Allowlist.ExecRoots())) }

func (s *Session) publishInventory(ctx context.Context) {
	if s.spawns.Inventory.Load() == nil {
		s.pin()
	}
	inventory := s.spawns.Inventory.Load().Inventory
	inventory.Scope = s.gate.Journal.Session
	if err := s.gate.Daemon.InstallInventory(ctx, inventory); err != nil {
		slog.Debug("the daemon did not take the inventory of pinned programs", "error", err)
	}
}
