// Package journal keeps a session's accounts: its counters, the two optional log
// files, its audit records and the live frames for the dashboard.
package journal

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/wire"
)

// Options describes the session and where its accounts go.
type Options struct {
	Session       uuid.UUID
	Tool, Project string
	// Completeness is the setting audit.completeness.
	Completeness string
	// Spools is the folder for the session's spool.
	Spools string
	// SyscallLog and Trace are the files of the two log flags, or empty.
	SyscallLog, Trace string
}

// Journal is safe for concurrent use.
type Journal struct {
	Options
	// RootPID is set once, before the first call is recorded.
	RootPID int

	level      Level
	syscallLog *logFile
	trace      *logFile
	sink       *sink      // nil in a rehearsal
	observe    func(Step) // set in a rehearsal
	noted      noted
	endID      uuid.UUID

	noise, opened, allowed, queued, denied, foreignABI atomic.Uint64
	// escalated is queued, and also the calls that were denied for want of a terminal.
	escalated atomic.Uint64
}

// Level is the least audit.completeness at which a routine call gets a record.
type Level int

// The levels, in the order of config.Completenesses.
const (
	Spawns Level = iota + 1
	IO
	All
)

// Open creates the log files and starts sending records to the daemon.
func Open(options Options, daemon *client.Client) (*Journal, error) {
	go redact("") // loads the patterns while the tool is being started
	j := &Journal{Options: options}
	j.level = Level(slices.Index(config.Completenesses, options.Completeness))
	var err error
	if j.trace, err = createLog(options.Trace); err != nil {
		return nil, fmt.Errorf("failed to open forensics trace file '%s': %w", options.Trace, err)
	}
	if j.syscallLog, err = createLog(options.SyscallLog); err != nil {
		slog.Warn("the session goes on without its syscall log", "error", err)
	}
	activity := j.record(0, wire.SessionActivity, call.Arguments{})
	activity.RecordType, activity.SupervisedPID = wire.Activity, nil
	j.sink = startSink(daemon, options.Spools, activity)
	return j, nil
}

// Close sends what is still waiting and closes the files.
func (j *Journal) Close() {
	j.sink.close()
	j.trace.close()
	j.syscallLog.close()
}

// PluginID is how the daemon's records name this supervisor.
func (j *Journal) PluginID() string { return wire.SupervisorCaller + j.Tool }

// Stats returns the counts so far.
func (j *Journal) Stats() wire.Stats {
	noise := j.noise.Load()
	return wire.Stats{
		Intercepted: noise + j.opened.Load(), FilteredNoise: noise,
		Allowed: j.allowed.Load(), Queued: j.queued.Load(), Denied: j.denied.Load(),
		ForeignABIDenied: j.foreignABI.Load(),
	}
}

// CountForeignABI counts a refused call of another ABI and returns the new total.
func (j *Journal) CountForeignABI() uint64 { return j.foreignABI.Add(1) }

// Unrecordable returns why the daemon is refusing audit records, or nil. One that
// merely could not be reached is no reason: the records wait for its return.
func (j *Journal) Unrecordable() error {
	if j.sink == nil {
		return nil
	}
	if refused, ok := errors.AsType[*client.StatusError](j.sink.failure()); ok {
		return fmt.Errorf("the audit log cannot be written: %w", refused)
	}
	return nil
}

// Dropped is how many audit records neither the spool nor the daemon would take.
func (j *Journal) Dropped() uint64 { return j.sink.dropped.Load() }

// Routine is one of the ways in which a call is allowed without a score.
type Routine struct {
	Stage, Reason string
	Level         Level
}

const noiseStage = "noise_filtered"

// Noise is the Routine of a call that is not worth a score.
func Noise(reason string, level Level) Routine { return Routine{noiseStage, reason, level} }

// Allowlisted is the Routine of a call that the profile or a reviewer has covered.
func Allowlisted(level Level) Routine { return Routine{"session_allowed", "session allowlist", level} }

// Pass accounts for a call allowed without a score. With the default settings it
// costs a routine open one atomic addition.
func (j *Journal) Pass(ev *intercept.Event, c *call.Call, routine Routine) {
	j.noise.Add(1)
	j.track(ev, c, routine.Stage == noiseStage)
	if j.trace != nil || j.observe != nil {
		j.capture(ev, *c, "").Trace(routine.Stage, "auto-allow", routine.Reason, nil)
	}
	if j.level >= routine.Level && c.Type != "" {
		record := j.record(ev.PID, c.String(), call.NewArguments(map[string]any{"pid": ev.PID, "target": c.Detail()}))
		record.RecordType, record.DecisionReason = wire.Compact, new(routine.Reason)
		j.sink.add(record)
	}
}

// Note accounts for a call allowed without a score that must leave a record.
func (j *Journal) Note(ev *intercept.Event, c call.Call, f Finding) {
	j.Pass(ev, &c, Noise(f.Reason, All+1))
	if c.Type != "" {
		f.Subject = cmp.Or(f.Subject, c.String())
	}
	j.sink.add(j.finding(ev, f.Subject, f.Event, f.Reason))
}

// Start records the start of the session, and the end that it will have if this process dies.
func (j *Journal) Start(details map[string]any, notes ...wire.Note) {
	j.sink.add(j.milestone(wire.SessionStart, details, append(notes, wire.Note{Kind: wire.NoteRecording, Text: j.Completeness})...))
	end := j.milestone(wire.SessionEnd, map[string]any{"reason": wire.SupervisorDied}, wire.Note{Kind: wire.NoteReason, Text: wire.SupervisorDied})
	j.endID = end.ID
	j.sink.standby(end)
}

// End records the end of the session.
func (j *Journal) End(reason string, exitCode int, details map[string]any) {
	details["reason"] = reason
	end := j.milestone(wire.SessionEnd, details,
		wire.Note{Kind: wire.NoteReason, Text: reason}, wire.Note{Kind: wire.NoteExitCode, Text: fmt.Sprint(exitCode)},
		wire.Note{Kind: wire.NoteHeld, Text: fmt.Sprint(j.escalated.Load())}, wire.Note{Kind: wire.NoteDenied, Text: fmt.Sprint(j.denied.Load())})
	end.ID = j.endID
	j.sink.add(end)
}

func (j *Journal) milestone(event string, details map[string]any, notes ...wire.Note) wire.Record {
	details["event"] = event
	record := j.record(j.RootPID, event, call.NewArguments(details))
	record.SetNotes(notes...)
	return record
}

func (j *Journal) finding(ev *intercept.Event, subject, event, reason string) wire.Record {
	record := j.record(ev.PID, subject, call.NewArguments(map[string]any{"event": event, "pid": ev.PID, "syscall": ev.Syscall}))
	record.PluginID, record.DecisionReason = "supervisor", text(reason)
	return record
}

func (j *Journal) record(pid int, subject string, arguments call.Arguments) wire.Record {
	record := wire.NewRecord(j.Session, j.PluginID(), subject, arguments.JSON())
	record.SupervisedTool, record.SupervisedPID = &j.Tool, new(uint32(pid))
	record.TaskContext, record.ProjectName = &j.Project, &j.Project
	return record
}
