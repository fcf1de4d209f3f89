package daemon

import (
	"context"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/daemon/digest"
	"grith-conformance/reference/internal/daemon/learned"
	"grith-conformance/reference/internal/daemon/proxyapi"
	"grith-conformance/reference/internal/daemon/sessions"
	"grith-conformance/reference/internal/daemon/upkeep"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/history"
	"grith-conformance/reference/internal/scoring/rulefile"
)

const (
	// writerLockWait outlasts a command that holds the audit lock for a moment, and ends before
	// a client gives up on its first question.
	writerLockWait = time.Second
	sweepInterval  = time.Minute
)

// subsystems is the state that all sessions share.
type subsystems struct {
	hub      api.Hub
	audit    *audit.Store
	digest   *digest.Queue
	engine   *scoring.Engine
	history  *history.Store
	learned  *learned.Table
	sessions *sessions.Registry
	reviews  *digest.Server
	files    storeFiles
	policies *proxyapi.Policies

	closers []func() error // run last to first
}

func (d *Daemon) open() (err error) {
	if d.audit, err = audit.Open(d.cfg.Paths.AuditDir, writerLockWait); err != nil {
		return err
	}
	d.closers = append(d.closers, d.audit.Close)
	if d.digest, err = digest.Open(d.cfg.Paths.AuditDir); err != nil {
		return err
	}
	d.closers = append(d.closers, d.digest.Close)
	d.files.remember(d.audit.Path(), digest.Path(d.cfg.Paths.AuditDir))
	if d.learned, err = learned.Open(d.cfg.Paths.Reputation(), d.cfg.WithoutProject().Reputation); err != nil {
		return err
	}
	d.closers = append(d.closers, d.learned.Flush)

	d.policies = proxyapi.NewPolicies(d.cfg, func(fault rulefile.Fault) { slog.Warn(fault.Text) })
	d.engine = d.policies.Default
	d.history = d.engine.Sessions()
	d.reviews = &digest.Server{Queue: d.digest, Hub: &d.hub, Redactor: d.policies.Redactor, ReleaseContainment: d.history.ReleaseWindow, Paths: d.cfg.Paths}
	d.sessions = sessions.NewRegistry(sessions.Options{
		Limit:       d.cfg.Supervisor.MaxConcurrentSessions,
		Now:         time.Now,
		Containment: func(id uuid.UUID) time.Duration { return d.history.Containment(id).Remaining },
		Ended:       func(id uuid.UUID) { d.history.End(id) },
	})
	d.recordEarlierLoss()
	return nil
}

// background lists the work that runs beside the server. Each ends with its context.
func (d *Daemon) background() []func(context.Context) {
	return []func(context.Context){
		func(ctx context.Context) { upkeep.Run(ctx, d.cfg.Audit, d.audit, d.digest) },
		func(ctx context.Context) { every(ctx, sweepInterval, func() { d.history.Sweep(d.sessions.Has) }) },
		d.saveReputation,
		d.recoverSpools,
	}
}

func (d *Daemon) saveReputation(ctx context.Context) {
	every(ctx, time.Duration(max(d.cfg.Reputation.SaveIntervalSeconds, 1))*time.Second, func() {
		if err := d.learned.Flush(); err != nil {
			slog.Warn("the reputation table could not be saved", "error", err)
		}
	})
}

func (d *Daemon) close() {
	for i := len(d.closers) - 1; i >= 0; i-- {
		if err := d.closers[i](); err != nil {
			slog.Error("a store did not close cleanly", "error", err)
		}
	}
}
