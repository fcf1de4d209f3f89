package client

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/instance"
)

const probeTimeout = 2 * time.Second

// Occupant says what has the daemon's port.
type Occupant int

const (
	// Nobody listens.
	Nobody Occupant = iota
	// Stranger is anything that does not answer as a grith daemon.
	Stranger
	// Daemon is a grith daemon of any version and implementation.
	Daemon
	// Unresponsive is a daemon of ours that is starting, stopping, overloaded or stuck.
	Unresponsive
)

// Finding is what a look at the files and the port showed.
type Finding struct {
	Occupant Occupant
	// Health is set for a Daemon.
	Health instance.Health
	Record instance.Record

	cfg      *config.Config
	endpoint *endpoint
}

// Port is the port that was looked at.
func (f Finding) Port() int { return f.endpoint.port }

// URL is the dashboard's address.
func (f Finding) URL() string { return f.endpoint.url }

// Identified reports whether the pid file and daemon.json describe the occupant, which may
// therefore be signalled.
func (f Finding) Identified() bool {
	answersAsRecorded := f.Health.IsOurs() && f.Health.InstanceID == f.Record.Identity.InstanceID
	return f.Record.Named() && (f.Occupant == Unresponsive || f.Occupant == Daemon && answersAsRecorded)
}

// Survey looks for the daemon. It changes nothing and sends no token.
func Survey(ctx context.Context, cfg *config.Config) (Finding, error) {
	record, err := instance.Read(cfg.Paths)
	if err != nil {
		return Finding{}, err
	}
	f := Finding{Record: record, cfg: cfg}
	if record.PID != 0 && !record.Named() && record.Port != cfg.Server.Port {
		// Either the pid was reused, or this is grith's own daemon, whose files we must not take.
		if f.probe(ctx, newEndpoint(record.Port, "")); f.Occupant == Daemon {
			return f, nil
		}
	}
	f.probe(ctx, locate(cfg, record))
	return f, nil
}

func (f *Finding) probe(ctx context.Context, e *endpoint) {
	f.endpoint = e
	f.Health, f.Occupant = askHealth(ctx, e)
	if f.Occupant == Daemon {
		return
	}
	// A daemon may have written its files while the question was on its way.
	if record, err := instance.Read(f.cfg.Paths); err == nil {
		f.Record = record
	}
	if f.Record.Identity.Port == e.port {
		f.Occupant = Unresponsive
	}
}

func askHealth(ctx context.Context, e *endpoint) (instance.Health, Occupant) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	for {
		body, err := e.get(ctx, "/api/health")
		var health instance.Health
		switch {
		case errors.Is(err, unix.ECONNREFUSED):
			return health, Nobody
		case ctx.Err() != nil:
			return health, Stranger
		case errors.Is(err, unix.ECONNRESET) || errors.Is(err, io.EOF),
			wire.CodeOf(body) == wire.RateLimited:
			// A daemon that is just leaving, or a busy one: the next try tells.
			time.Sleep(throttlePause)
		case json.Unmarshal(body, &health) == nil && health.Status != "" && health.Version != "":
			return health, Daemon
		default:
			return instance.Health{}, Stranger
		}
	}
}

func (e *endpoint) get(ctx context.Context, path string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.url+path, nil)
	if err != nil {
		return nil, err
	}
	response, err := e.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
}
