package wire

import (
	"strings"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/plumbing/printable"
)

// The records that are no call, by their ToolCallType.
const (
	SessionStart = "session_start"
	SessionEnd   = "session_end"
	// SessionActivity holds the notes of many routine calls.
	SessionActivity = "session_activity"
	// Gap says that records were lost.
	Gap = "audit_gap"
)

// Reasons for the end of a session.
const (
	// ToolExited is the usual one.
	ToolExited = "child_exit"
	// SupervisorDied is that of a session that could not give one.
	SupervisorDied = "supervisor_died"
)

// The reasons of routine calls that the readers of a log act on.
const (
	// ReasonNonexistent is that of a call that names no file, such as a step in the search of PATH.
	ReasonNonexistent  = "nonexistent path"
	ReasonNoisePath    = "noise path"
	ReasonOrdinaryRead = "read-only noise"
)

// IsEvent reports whether the record is of something other than a call.
func (r *Record) IsEvent() bool {
	return r.ToolCallType == SessionStart || r.ToolCallType == SessionEnd || r.ToolCallType == SessionActivity || r.ToolCallType == Gap
}

// NewGap returns the record by which the log says what it lacks.
func NewGap(session uuid.UUID, what string) Record {
	r := NewRecord(session, "supervisor", Gap, []byte("{}"))
	r.DecisionReason = new(printable.UTF8(what))
	return r
}

// A Note is one fact of an event. The fields that a hash covers are fixed, so notes are kept as the lines of a record's
// ExecutionResult: the kind, a tab and the text.
type Note struct {
	Kind NoteKind `json:"kind"`
	Text string   `json:"text"`
}

// NoteKind says what a note's text is.
type NoteKind string

// The kinds of note.
const (
	// Of SessionStart.
	NoteCommand   NoteKind = "command"
	NoteDirectory NoteKind = "directory"
	NoteProfile   NoteKind = "profile"
	NoteRecording NoteKind = "completeness"

	// Of SessionEnd.
	NoteReason   NoteKind = "reason"
	NoteExitCode NoteKind = "exit_code"
	NoteHeld     NoteKind = "queued"
	NoteDenied   NoteKind = "denied"

	// Of SessionActivity.
	Created  NoteKind = "created"
	Changed  NoteKind = "changed"
	Deleted  NoteKind = "deleted"
	Renamed  NoteKind = "renamed" // "old -> new"
	Read     NoteKind = "read"    // a sensitive file
	Reached  NoteKind = "reached"
	LookedUp NoteKind = "looked-up"

	// Of a call that was held.
	NoteAnswer NoteKind = "answer"
	NoteBy     NoteKind = "by"
)

// SetNotes stores notes in the record, each text made one printable line.
func (r *Record) SetNotes(notes ...Note) {
	var lines strings.Builder
	for _, note := range notes {
		lines.WriteString(string(note.Kind) + "\t" + printable.Line(note.Text) + "\n")
	}
	r.ExecutionResult = new(lines.String())
}

// Notes returns what SetNotes stored.
func (r *Record) Notes() (notes []Note) {
	if r.ExecutionResult == nil {
		return nil
	}
	for line := range strings.Lines(*r.ExecutionResult) {
		if kind, text, ok := strings.Cut(strings.TrimSuffix(line, "\n"), "\t"); ok {
			notes = append(notes, Note{NoteKind(kind), text})
		}
	}
	return notes
}

// Note returns the text of the record's first note of a kind, or "".
func (r *Record) Note(kind NoteKind) string {
	for _, note := range r.Notes() {
		if note.Kind == kind {
			return note.Text
		}
	}
	return ""
}
