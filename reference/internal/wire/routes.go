// Package wire is what the daemon and its clients say to each other: the routes, the messages that they carry, and the
// error codes on which a client branches. It knows no store and makes no request.
package wire

import (
	"encoding/json"
	"strings"

	"github.com/google/uuid"
)

// The routes that the program's own commands call, as patterns of http.ServeMux. A route that only the dashboard or
// other programs call stands with its handler.
const (
	Health       = "GET /api/health"
	Tier         = "GET /api/tier"
	Shutdown     = "POST /api/server/shutdown"
	Keep         = "POST /api/ipc/server/keep"
	MintPairCode = "POST /api/ipc/dashboard/pair-code"
	Publish      = "POST /api/ipc/events"

	Evaluate        = "POST /api/proxy/evaluate"
	InstallPolicy   = "PUT /api/ipc/sessions/{id}/policy"
	FullStatus      = "GET /api/proxy/status/full"
	ReputationTable = "GET /api/reputation/table"
	Observe         = "POST /api/reputation/observe"
	ResetReputation = "POST /api/reputation/reset"

	IngestBatch = "POST /api/ipc/audit/ingest-batch"
	QueueItem   = "POST /api/ipc/digest/items"
	GetItem     = "GET /api/ipc/digest/items/{id}"
	ResolveItem = "POST /api/ipc/digest/items/{id}/status"

	Reserve          = "POST /api/ipc/session-reservations"
	Activate         = "POST /api/ipc/session-reservations/{id}/activate"
	Release          = "DELETE /api/ipc/session-reservations/{id}"
	ListSessions     = "GET /api/ipc/sessions"
	GetSession       = "GET /api/ipc/sessions/{id}"
	Heartbeat        = "PUT /api/ipc/sessions/{id}"
	Unregister       = "DELETE /api/ipc/sessions/{id}"
	KillSession      = "POST /api/ipc/sessions/{id}/kill"
	PruneSessions    = "POST /api/ipc/sessions-prune"
	InstallInventory = "POST /api/ipc/inventory/install"
)

// ReviewItem is the route by which a command gives a person's answer.
func ReviewItem(verb Verb) string { return "POST /api/ipc/digest/items/{id}/" + verb.Name }

// For fills in the {id} of a route.
func For(route string, id uuid.UUID) string { return strings.Replace(route, "{id}", id.String(), 1) }

// ErrorBody is the usual body of a refusal.
type ErrorBody struct {
	Error string `json:"error"`
	Code  string `json:"code"`
}

// RateLimited is the code of a request that may be sent again in a moment.
const RateLimited = "RATE_LIMITED"

// CodeOf returns the code in the body of a refusal, if it has one.
func CodeOf(body []byte) string {
	var refusal ErrorBody
	_ = json.Unmarshal(body, &refusal) // some refusals are plain text
	return refusal.Code
}

// PairCode is the answer to a request for a code, and the request that spends it.
type PairCode struct {
	Code string `json:"code"`
}
