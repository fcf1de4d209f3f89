package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/wire"
)

var (
	// ErrNoSession says that the daemon knows no such session.
	ErrNoSession = errors.New("session not found")
	// ErrNotTracked says that the daemon answered a heartbeat and will not take the session.
	ErrNotTracked = errors.New("the daemon is no longer tracking this session")
)

// sessionError turns the refusals of the session routes into errors on which a caller can branch.
func sessionError(err error) error {
	refused, ok := errors.AsType[*StatusError](err)
	if !ok {
		return err
	}
	switch refused.Status {
	case http.StatusNotFound:
		return ErrNoSession
	case http.StatusConflict:
		return fmt.Errorf("%w: %s", ErrNotTracked, refused.Body)
	case http.StatusTooManyRequests:
		if limit := new(wire.SessionLimit); json.Unmarshal(refused.Body, limit) == nil {
			return limit
		}
	}
	return err
}

// Reserve holds a seat for a session that is about to start, or returns a *wire.SessionLimit.
func (c *Client) Reserve(ctx context.Context, tool, profile string) (reservation wire.Reservation, err error) {
	request := wire.ReservationRequest{ToolName: tool, ProfileName: profile}
	err = c.doOrRevive(ctx, wire.Reserve, request, &reservation)
	return reservation, sessionError(err)
}

// Activate puts a session in its reserved seat.
func (c *Client) Activate(ctx context.Context, reservation uuid.UUID, snapshot wire.Snapshot) error {
	snapshot.SupervisorPID = os.Getpid()
	return sessionError(c.doOrRevive(ctx, wire.For(wire.Activate, reservation), snapshot, nil))
}

// Release gives up a seat that will not be used.
func (c *Client) Release(ctx context.Context, reservation uuid.UUID) error {
	return c.Do(ctx, wire.For(wire.Release, reservation), nil, nil)
}

// Heartbeat updates a session, and registers it with a daemon that has restarted. The error is
// ErrNotTracked if the daemon will not have it.
func (c *Client) Heartbeat(ctx context.Context, snapshot wire.Snapshot) error {
	snapshot.SupervisorPID = os.Getpid()
	return sessionError(c.Do(ctx, wire.For(wire.Heartbeat, snapshot.ID), snapshot, nil))
}

// Unregister frees a session's seat and its filter state.
func (c *Client) Unregister(ctx context.Context, id uuid.UUID) error {
	return sessionError(c.Do(ctx, wire.For(wire.Unregister, id), nil, nil))
}

// Sessions lists the sessions, oldest first.
func (c *Client) Sessions(ctx context.Context) ([]wire.SessionSummary, error) {
	var list wire.SessionList
	err := c.Do(ctx, wire.ListSessions, nil, &list)
	return list.Sessions, err
}

// Session describes one session, or returns ErrNoSession.
func (c *Client) Session(ctx context.Context, id uuid.UUID) (wire.SessionDetail, error) {
	var detail wire.SessionDetail
	err := c.Do(ctx, wire.For(wire.GetSession, id), nil, &detail)
	return detail, sessionError(err)
}

// Kill ends a session, or returns ErrNoSession.
func (c *Client) Kill(ctx context.Context, id uuid.UUID) (wire.Termination, error) {
	var termination wire.Termination
	err := c.Do(ctx, wire.For(wire.KillSession, id), nil, &termination)
	return termination, sessionError(err)
}

// Prune drops dead sessions.
func (c *Client) Prune(ctx context.Context) (reaped, remaining int, err error) {
	var pruned wire.Pruned
	err = c.Do(ctx, wire.PruneSessions, nil, &pruned)
	return pruned.Reaped, pruned.Remaining, err
}

// Capacity is the number of seats.
func (c *Client) Capacity(ctx context.Context) (int, error) {
	var tier struct {
		MaxSessions int `json:"max_sessions"`
	}
	err := c.Do(ctx, wire.Tier, nil, &tier)
	return tier.MaxSessions, err
}

// InstallInventory tells the daemon which binaries a session has pinned.
func (c *Client) InstallInventory(ctx context.Context, inventory wire.Inventory) error {
	return c.Do(ctx, wire.InstallInventory, inventory, nil)
}

// Publish sends a frame, a JSON object with a "type", to the daemon's WebSockets.
func (c *Client) Publish(ctx context.Context, frame any) error {
	return c.Do(ctx, wire.Publish, frame, nil)
}
