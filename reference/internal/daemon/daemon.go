// Package daemon is the long-lived process: it takes the port, opens the engine and the stores,
// serves their routes, does the housekeeping, and shuts down in order.
package daemon

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/instance"
)

const (
	// drainTimeout is how long requests in flight have to finish.
	drainTimeout = 3 * time.Second
	// reapInterval is how often dead sessions, and an idle daemon, are noticed.
	reapInterval = time.Second
	// firstSessionGrace is the least that a daemon waits for the session that it was started for.
	firstSessionGrace = 5 * time.Second
	// gcPercent is above Go's own, since little of the heap is live and every scored call leaves garbage.
	gcPercent = 200
)

// Daemon is a daemon that has its port and its stores.
type Daemon struct {
	cfg       *config.Config
	started   time.Time
	listeners []net.Listener
	claim     *instance.Claim
	subsystems

	// persistent keeps the daemon when it is idle.
	persistent atomic.Bool
	// vanished says that a database is gone from under the daemon.
	vanished atomic.Bool
	// stop ends serve.
	stop context.CancelFunc
}

// Start does everything that can fail, so that its caller can report the failure. It takes the
// port before it touches a file: of several daemons started at once, the losers change nothing.
func Start(cfg *config.Config) (*Daemon, error) {
	debug.SetGCPercent(gcPercent)
	d := &Daemon{cfg: cfg, started: time.Now()}
	err := d.listen()
	if err == nil {
		d.claim, err = instance.Acquire(cfg)
	}
	if err == nil {
		err = d.open()
	}
	if err != nil {
		d.release()
		return nil, err
	}
	if warning := ExposureWarning(cfg.Server); warning != "" {
		slog.Warn(warning)
	}
	return d, nil
}

// Serve answers requests until the context ends, a client asks for a shutdown, or, unless it is
// persistent, it has had no session for server.idle_shutdown_seconds.
// If its databases are taken away, it starts again with new ones.
func (d *Daemon) Serve(ctx context.Context, persistent bool) error {
	err := d.serve(ctx, persistent)
	if err != nil || !d.vanished.Load() || ctx.Err() != nil {
		return err
	}
	next, err := Start(d.cfg)
	if err != nil {
		slog.Error("the daemon could not start again", "error", err)
		return err
	}
	return next.Serve(ctx, d.persistent.Load())
}

func (d *Daemon) serve(ctx context.Context, persistent bool) error {
	defer d.release()
	ctx, d.stop = context.WithCancel(ctx)
	defer d.stop()
	d.persistent.Store(persistent)

	server := api.NewServer(d.cfg.Server, d.claim.Tokens, d.routes())
	var workers sync.WaitGroup
	failures := make([]error, len(d.listeners))
	for i, listener := range d.listeners {
		workers.Go(func() {
			if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				slog.Error("the daemon cannot accept connections", "error", err)
				failures[i] = err
				d.stop()
			}
		})
	}
	workers.Go(func() { every(ctx, reapInterval, d.reap) })
	for _, work := range d.background() {
		workers.Go(func() { work(ctx) })
	}

	<-ctx.Done()
	d.hub.Close()
	d.digest.StopWaiting()
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if server.Shutdown(drain) != nil {
		server.Close()
	}
	workers.Wait()
	return errors.Join(failures...)
}

func (d *Daemon) reap() {
	d.sessions.Reap()
	limit := time.Duration(d.cfg.Server.IdleShutdownSeconds) * time.Second
	if !d.persistent.Load() && limit > 0 && d.sessions.IdleFor() >= limit && time.Since(d.started) >= firstSessionGrace {
		d.stop()
	}
}

func (d *Daemon) lifecycleRoutes() []api.Route {
	return []api.Route{
		{Pattern: wire.Shutdown, Access: api.Control, Handler: d.shutdown},
		{Pattern: wire.Keep, Access: api.IPC, Handler: func(http.ResponseWriter, *http.Request) { d.persistent.Store(true) }},
	}
}

func (d *Daemon) shutdown(w http.ResponseWriter, _ *http.Request) {
	api.JSON(w, http.StatusOK, map[string]string{"status": "shutting_down", "message": api.ShutdownMessage})
	d.stop()
}

// release gives up the claim last: the next daemon waits for it, and then finds the stores free.
func (d *Daemon) release() {
	for _, listener := range d.listeners {
		listener.Close()
	}
	d.close()
	if d.claim != nil {
		d.claim.Release()
	}
}

// every repeats work until the context ends.
func every(ctx context.Context, interval time.Duration, work func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			work()
		}
	}
}
