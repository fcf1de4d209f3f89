// Package client is how a command talks to the daemon: finding it, starting it, deciding whether
// to trust it, and its IPC routes. Whatever it cannot establish, it refuses.
package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring/policy"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/instance"
)

const (
	requestTimeout = 5 * time.Second
	// throttlePause is the wait before a request that met a rate limit is sent again.
	throttlePause = 10 * time.Millisecond
	maxErrorBytes = 64 << 10
)

// Client calls one daemon. It is safe for concurrent use.
type Client struct {
	cfg        *config.Config
	endpoint   *endpoint
	transport  http.RoundTripper
	token      atomic.Pointer[string]
	epoch      atomic.Uint64
	policy     *policy.Policy // of the session that this client serves, if any
	unreported unreported

	revival     sync.Mutex // held while the daemon is being started again; guards lastRevival
	lastRevival time.Time  // of the last attempt, if that failed
}

func newClient(cfg *config.Config, e *endpoint) *Client {
	c := &Client{cfg: cfg, endpoint: e, transport: e.vouchedFor(cfg.Paths)}
	c.token.Store(new(instance.ReadToken(cfg.Paths.DaemonToken())))
	return c
}

// StatusError is an answer other than success.
type StatusError struct {
	Status int
	Body   []byte
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("the daemon answered %d: %s", e.Status, bytes.TrimSpace(e.Body))
}

// HasStatus reports whether err is an answer with this status.
func HasStatus(err error, status int) bool {
	refused, ok := errors.AsType[*StatusError](err)
	return ok && refused.Status == status
}

// Do calls a route with the daemon token. It sends in as JSON and decodes the answer into out,
// unless they are nil. It follows a change of token and waits out a rate limit. An answer other
// than success is a *StatusError.
func (c *Client) Do(ctx context.Context, route string, in, out any) error {
	var body []byte
	if in != nil {
		var err error
		if body, err = json.Marshal(in, jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true)); err != nil {
			return err
		}
	}
	return c.exchange(ctx, route, body, out)
}

// exchange is Do for a body that is JSON already.
func (c *Client) exchange(ctx context.Context, route string, body []byte, out any) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	for {
		token := *c.token.Load()
		err := c.send(ctx, route, token, body, out)
		refused, ok := errors.AsType[*StatusError](err)
		switch {
		case !ok:
			return err
		case refused.Status == http.StatusUnauthorized || refused.Status == http.StatusForbidden:
			fresh := instance.ReadToken(c.cfg.Paths.DaemonToken())
			if fresh == token {
				return err
			}
			c.epoch.Add(1) // first, so that whoever gets through with the new token sees it
			c.token.Store(&fresh)
		case wire.CodeOf(refused.Body) == wire.RateLimited:
			time.Sleep(throttlePause)
		default:
			return err
		}
	}
}

func (c *Client) send(ctx context.Context, route, token string, body []byte, out any) error {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, c.endpoint.url+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return &unreachableError{err}
	}
	defer response.Body.Close()
	if response.StatusCode < http.StatusOK || response.StatusCode >= http.StatusMultipleChoices {
		text, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
		return &StatusError{Status: response.StatusCode, Body: text}
	}
	var answer bytes.Buffer
	answer.Grow(int(min(max(response.ContentLength, 0), maxErrorBytes)) + bytes.MinRead)
	if _, err := answer.ReadFrom(response.Body); err != nil {
		return &unreachableError{err}
	}
	if out == nil {
		return nil
	}
	return json.Unmarshal(answer.Bytes(), out, jsontext.AllowInvalidUTF8(true))
}

// unreachableError says that no answer came.
type unreachableError struct{ error }

func (e *unreachableError) Unwrap() error { return e.error }

// Epoch changes before any answer comes from a restarted daemon, since each has a token of its own.
func (c *Client) Epoch() uint64 { return c.epoch.Load() }

// Port is where the daemon listens.
func (c *Client) Port() int { return c.endpoint.port }
