package client

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/plumbing/process"
	"grith-conformance/reference/internal/wire"
)

const (
	readyTimeout = 10 * time.Second
	// revivalInterval keeps a daemon that cannot start from being tried for every call.
	revivalInterval = time.Minute
)

// ErrNotRunning says that no daemon of this build answers.
var ErrNotRunning = errors.New("the daemon is not running")

// Running returns a client for the daemon if there is one, and never starts it.
func Running(ctx context.Context, cfg *config.Config) (*Client, error) {
	f, err := Survey(ctx, cfg)
	if err != nil {
		return nil, err
	}
	if f.Occupant != Daemon || !f.Health.IsThisBuild() {
		return nil, ErrNotRunning
	}
	return f.authenticate(ctx)
}

// Connect returns a client for a daemon that can supervise a session, starting one if need be.
// When there can be none, the error is a *Refusal.
func Connect(ctx context.Context, cfg *config.Config) (*Client, error) {
	c, err := connect(ctx, cfg)
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		slog.Warn("daemon_unready_exec_refused", "code", refusal.Code)
	}
	return c, err
}

func connect(ctx context.Context, cfg *config.Config) (c *Client, err error) {
	if !cfg.Server.Enabled {
		return nil, serverDisabled()
	}
	var f Finding
	// Each round either settles the matter or changes what the next one will find.
	settled := process.Poll(readyTimeout, func() bool {
		if f, err = Survey(ctx, cfg); err != nil {
			return true
		}
		c, err = f.approach(ctx)
		return c != nil || err != nil
	})
	if !settled {
		return nil, f.notReady()
	}
	return c, err
}

// approach returns a client, a refusal, or neither if it is worth looking again.
func (f Finding) approach(ctx context.Context) (*Client, error) {
	switch forwarded := f.Forwarded(); {
	case forwarded != "":
		return nil, portForwarded(forwarded)
	case f.Occupant == Unresponsive:
		return nil, nil
	case f.Occupant == Stranger:
		return nil, f.foreignPort()
	case f.Occupant == Nobody:
		if err := autoStart(f.cfg); err != nil {
			return nil, spawnFailed(err)
		}
		return nil, nil
	case f.auditRefusal() != nil && f.Health.IsOurs():
		return nil, f.auditRefusal()
	case !f.Health.IsThisBuild():
		return nil, f.replace(ctx)
	}
	c, err := f.authenticate(ctx)
	if _, gone := errors.AsType[*unreachableError](err); gone {
		return nil, nil
	}
	return c, err
}

// replace stops another build of ours, so that the next round starts this one.
func (f Finding) replace(ctx context.Context) error {
	if !f.Identified() {
		return f.versionMismatch()
	}
	if _, stopped := f.Stop(ctx); !stopped {
		return f.versionMismatch()
	}
	was, now := f.Versions()
	fmt.Fprintf(os.Stderr, "  Restarted the local Grith daemon (was %s, now %s).\n", was, now)
	return nil
}

func (f Finding) authenticate(ctx context.Context) (*Client, error) {
	c := newClient(f.cfg, f.endpoint)
	err := c.Do(ctx, wire.FullStatus, nil, nil)
	if _, refused := errors.AsType[*StatusError](err); refused || errors.Is(err, errUnclaimed) {
		return nil, f.tokenRejected()
	} else if err != nil {
		return nil, err
	}
	return c, nil
}

// doOrRevive is Do for a request that a session cannot go without: if the daemon has died, it
// is started again and asked once more.
func (c *Client) doOrRevive(ctx context.Context, route string, in, out any) error {
	if err := c.Do(ctx, route, in, out); !c.Revive(ctx, err) {
		return err
	}
	return c.Do(ctx, route, in, out)
}

// Revive starts the daemon again if err says that it has died, and reports whether the request is worth repeating.
func (c *Client) Revive(ctx context.Context, err error) bool {
	if _, gone := errors.AsType[*unreachableError](err); !gone || errors.Is(err, context.DeadlineExceeded) {
		return false
	}
	c.revival.Lock()
	defer c.revival.Unlock()
	if ctx.Err() != nil || time.Since(c.lastRevival) < revivalInterval {
		return false
	}
	if _, err := connect(ctx, c.cfg); err != nil {
		slog.Warn("the daemon is gone and could not be started again", "error", err)
		c.lastRevival = time.Now()
		return false
	}
	return true
}
