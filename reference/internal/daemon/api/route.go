// Package api is the daemon's HTTP layer: who may call a route and how often, the limits on a
// request, the shapes of answers, and the WebSocket streams. It knows no store: each subsystem
// hands it a list of routes.
package api

import "net/http"

// Access says which proof a route needs and which rate limit it counts against.
type Access int

const (
	// IPC needs the daemon token as a bearer. It is the zero value, so that a route that names
	// no access is closed.
	IPC Access = iota
	// Open needs nothing.
	Open
	// Read needs the dashboard token, and refuses with 401.
	Read
	// Write needs the dashboard token, and refuses with 403.
	Write
	// DryRun is Write with the rate limit of /api/proxy/test.
	DryRun
	// Control needs the daemon token and counts as a write.
	Control
	// OwnProof counts as a write, and its handler checks a nonce or code in the body.
	OwnProof
	// Stream is a WebSocket: its Origin must be its Host, and the dashboard token is in the query.
	Stream
	// Page is for the dashboard's own files: no token and no rate limit.
	Page
)

// Route is one endpoint.
type Route struct {
	// Pattern is a pattern of http.ServeMux with its method: "GET /api/audit/{id}".
	Pattern string
	Access  Access
	Handler http.HandlerFunc
}
