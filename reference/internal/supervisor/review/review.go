// Package review is what passes between a session that holds a call and the
// prompt that asks a person about it.
package review

import (
	"context"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/wire"
)

// Prompter asks the person at the terminal.
type Prompter interface {
	// Ask blocks until the request is answered, or returns ctx's error when it
	// is withdrawn: answered elsewhere, timed out, or its process gone. It is
	// called concurrently, once for each held call.
	Ask(ctx context.Context, request Request) (Answer, error)
}

// Request describes a held call. Its text comes from the tool, so a prompt must
// make it safe for the terminal.
type Request struct {
	ID        uuid.UUID
	Call      string // such as FileRead(/home/u/.env)
	Arguments string // the raw arguments, as JSON
	Process   string
	PID       int
	Score     float64
	Reason    string
	Filters   []Filter // those that fired
	Deadline  time.Time

	// CanLearn is false for a target that is never saved as a rule.
	CanLearn bool
	// Once says that "always allow" is no answer, where it would otherwise allow for the session.
	Once bool
	// Grantee names the program for which the answer Grant would save a standing grant, if there can be one.
	Grantee string
	// Scope is the suggestion for allowing or blocking a directory. Its
	// Directory is empty when the call has no path.
	Scope Scope
	// Check says why an answer would be refused, or returns nil.
	Check func(Answer) error
}

// Filter is one line of a score's breakdown.
type Filter struct {
	Name    string
	Score   float64
	Message string
}

// Action is an answer's kind, spelt as the review queue stores it.
type Action string

// The answers that a prompt can give.
const (
	Approve        Action = wire.ActionApprove
	Learn          Action = wire.ActionApproveAndLearn
	Grant          Action = "approve_and_grant"
	AllowDirectory Action = "scoped_allow"
	Deny           Action = wire.ActionDeny
	BlockDirectory Action = "scoped_deny"
	Terminate      Action = wire.ActionDenyTerminate
)

// Answer is a person's decision.
type Answer struct {
	Action Action `json:"action"`
	// Scope goes with AllowDirectory and BlockDirectory.
	Scope Scope `json:"scope"`
	// By says where it was given. It is empty for the end of a hold that nobody answered.
	By string `json:"-"`
}

// Scope is a directory tree and the classes of operation meant.
type Scope struct {
	Directory string `json:"directory"`
	Read      bool   `json:"read"`   // and list
	Write     bool   `json:"write"`  // and make directories
	Delete    bool   `json:"delete"` // and rename
}
