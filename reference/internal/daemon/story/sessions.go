// Package story says what happened in a session, past or live, from its records in the audit log.
package story

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/spool"
)

// Teller reads one audit log.
type Teller struct {
	Log   *audit.Store
	Paths config.Paths
}

// State is where a session stands.
type State string

// The states.
const (
	Live  State = "live"
	Ended State = "ended"
	// Interrupted is a session whose supervisor died, or whose end is not in the log.
	Interrupted State = "interrupted"
)

// Session is a session as lists show it. What its records do not say is left out.
type Session struct {
	ID        uuid.UUID `json:"id"`
	State     State     `json:"state"`
	Project   string    `json:"project,omitempty"`
	Tool      string    `json:"tool,omitempty"`
	Profile   string    `json:"profile,omitempty"`
	Directory string    `json:"directory,omitempty"`
	Command   string    `json:"command,omitempty"`
	Started   time.Time `json:"started"`
	Ended     time.Time `json:"ended,omitzero"`
	Reason    string    `json:"end_reason,omitempty"`
	ExitCode  *int      `json:"exit_code,omitempty"`
	Queued    *int      `json:"queued,omitempty"`
	Denied    *int      `json:"denied,omitempty"`
	// Routine says whether routine activity was recorded. If not, the story has only the scored calls.
	Routine bool `json:"routine_recorded"`
}

// ErrNoSession is the error for a name that fits no session.
var ErrNoSession = fmt.Errorf("%w: no such session", audit.ErrNotFound)

// List returns the latest sessions that started at or after since, the latest first.
func (t Teller) List(ctx context.Context, since time.Time, limit int) ([]Session, error) {
	starts, err := t.Log.Events(ctx, wire.SessionStart, audit.Selector{Since: since}, limit)
	sessions := make([]Session, len(starts))
	for i := 0; i < len(starts) && err == nil; i++ {
		sessions[i], err = t.describe(ctx, &starts[i])
	}
	return sessions, err
}

// Find takes a session's id, the start of one, or a project's name, which means its latest session. So does "" mean
// the latest of all.
func (t Teller) Find(ctx context.Context, name string) (Session, error) {
	selector := audit.Selector{Include: audit.WithActivity, Session: strings.TrimSpace(name)}
	found, err := t.Log.Events(ctx, wire.SessionStart, selector, 2)
	if err == nil && len(found) == 0 && selector.Session != "" {
		found, err = t.Log.First(ctx, selector, 1) // its start may have been archived
	}
	switch {
	case err != nil:
		return Session{}, err
	case len(found) == 0:
		return Session{}, ErrNoSession
	case len(found) > 1 && selector.Session != "" && (projectOf(&found[0]) != selector.Session || projectOf(&found[1]) != selector.Session):
		return Session{}, errors.New("more than one session fits: " + found[0].SessionID.String() + " and " + found[1].SessionID.String())
	}
	return t.describe(ctx, &found[0])
}

func projectOf(r *wire.Record) string { return *cmp.Or(r.TaskContext, r.ProjectName, new("")) }

// describe is given the session's earliest record.
func (t Teller) describe(ctx context.Context, first *wire.Record) (Session, error) {
	s := Session{
		ID: first.SessionID, State: Interrupted, Project: projectOf(first), Tool: *cmp.Or(first.SupervisedTool, &first.PluginID),
		Profile: first.Note(wire.NoteProfile), Directory: first.Note(wire.NoteDirectory), Command: first.Note(wire.NoteCommand),
		Started: first.Timestamp, Routine: cmp.Or(first.Note(wire.NoteRecording), "decisions") != "decisions",
	}
	if spool.StateOf(t.Paths.Spools(), s.ID) == spool.Live {
		s.State = Live
	}
	ends, err := t.Log.Events(ctx, wire.SessionEnd, audit.Selector{Session: s.ID.String()}, 1)
	for _, end := range ends {
		number := func(kind wire.NoteKind) *int {
			if n, err := strconv.Atoi(end.Note(kind)); err == nil {
				return &n
			}
			return nil
		}
		s.State, s.Ended, s.Reason = Ended, end.Timestamp, end.Note(wire.NoteReason)
		s.ExitCode, s.Queued, s.Denied = number(wire.NoteExitCode), number(wire.NoteHeld), number(wire.NoteDenied)
		if s.Reason == wire.SupervisorDied {
			s.State = Interrupted
		}
	}
	return s, err
}
