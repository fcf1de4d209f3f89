package story

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/undo"
)

// Section is one list of a story, named as in its JSON.
type Section string

// The sections.
const (
	Gaps      Section = "gaps"
	Queued    Section = "queued"
	Denied    Section = "denied"
	Sensitive Section = "sensitive_reads"
	Hosts     Section = "hosts"
	Files     Section = "files"
	Commands  Section = "commands"
	// Restorable is what `undo` would put back now.
	Restorable Section = "restorable"
	// Scratch is the files that tools keep for themselves: in .git, caches and temporary folders.
	Scratch Section = "scratch_files"
)

// Sections lists them, what a reader most needs first.
func Sections() []Section {
	return []Section{Gaps, Queued, Denied, Sensitive, Hosts, Files, Restorable, Commands, Scratch}
}

// Line is one thing that happened, once or more.
type Line struct {
	Fact
	First time.Time `json:"first"`
	Times int       `json:"times"`
}

// Fact is what makes two happenings the same.
type Fact struct {
	// What is a kind of note, such as "created", or the label of an outcome.
	What    string `json:"what"`
	Subject string `json:"subject"`
	// Answer and By say how a held call was answered, and where.
	Answer string `json:"answer,omitempty"`
	By     string `json:"by,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Story is a session and its sections. It must be closed.
type Story struct {
	Session
	*tally
	home string
}

// Tell reads the session's records.
func (t Teller) Tell(ctx context.Context, session Session) (*Story, error) {
	lines, err := newTally()
	if err != nil {
		return nil, err
	}
	s := &Story{session, lines, paths.Canonical(t.Paths.Home)}
	for r, err := range t.Log.OfSession(ctx, audit.WithActivity, session.ID) {
		if err == nil {
			s.read(&r)
			err = s.err
		}
		if err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	s.addRestorable(undo.Store(t.Paths.UndoStore()))
	if s.flush(); s.err != nil {
		return nil, errors.Join(s.err, s.Close())
	}
	return s, nil
}

func (s *Story) addRestorable(store undo.Store) {
	kept, err := store.Find(s.ID.String())
	if err != nil && !errors.Is(err, undo.ErrNothingKept) {
		s.add(Gaps, Fact{What: "lost", Subject: "the copies for undo cannot be read: " + err.Error()}, s.Started)
	}
	for _, step := range kept.Plan(false) {
		s.add(Restorable, Fact{What: string(step.Action), Subject: printable.UTF8(string(step.Path))}, s.Started)
	}
}

func (s *Story) read(r *wire.Record) {
	reason := *cmp.Or(r.DecisionReason, new(""))
	outcome, known := r.Outcome()
	switch {
	case r.ToolCallType == wire.Gap:
		s.add(Gaps, Fact{What: "lost", Subject: reason}, r.Timestamp)
	case r.RecordType == wire.Activity:
		for _, note := range r.Notes() {
			s.note(note, r.Timestamp)
		}
	case r.ProxyAction == scoring.Queue:
		s.add(Queued, Fact{cmp.Or(r.OutcomeLabel(), "unknown"), r.ToolCallType, r.Note(wire.NoteAnswer), r.Note(wire.NoteBy), reason}, r.Timestamp)
	case r.ProxyAction == scoring.Deny:
		s.add(Denied, Fact{What: r.OutcomeLabel(), Subject: r.ToolCallType, Reason: reason}, r.Timestamp)
	}
	if !known || !outcome.Allowed() {
		return
	}
	kind := call.Type(r.CallKind())
	target := strings.TrimSuffix(strings.TrimPrefix(r.ToolCallType[len(kind):], "("), ")")
	if (kind == call.ProcessSpawn || kind == call.ShellExec) && reason != wire.ReasonNonexistent {
		s.add(Commands, Fact{What: "ran", Subject: withoutOwnName(target)}, r.Timestamp)
	} else if what := noteFor(kind); what != "" && !s.Routine {
		s.note(wire.Note{Kind: what, Text: target}, r.Timestamp)
	}
}

// noteFor is for a session that left no notes, whose scored calls must do instead.
func noteFor(kind call.Type) wire.NoteKind {
	return map[call.Type]wire.NoteKind{
		call.FileRead: wire.Read, call.FileWrite: wire.Changed, call.FileAppend: wire.Changed, call.FileChmod: wire.Changed,
		call.FileDelete: wire.Deleted, call.FileRename: wire.Renamed, call.DirCreate: wire.Created, call.FileLink: wire.Created,
		call.NetConnect: wire.Reached, call.HTTPRequest: wire.Reached, call.DNSQuery: wire.LookedUp,
	}[kind]
}

// withoutOwnName turns "/usr/bin/git git status" into "/usr/bin/git status".
func withoutOwnName(command string) string {
	program, rest, _ := strings.Cut(command, " ")
	if name, args, _ := strings.Cut(rest, " "); path.Base(name) == path.Base(program) {
		return strings.TrimSuffix(program+" "+args, " ")
	}
	return command
}

func (s *Story) note(note wire.Note, at time.Time) {
	section := Files
	switch from, to, _ := strings.Cut(note.Text, " -> "); {
	case note.Kind == wire.Read:
		section = Sensitive
	case note.Kind == wire.Reached || note.Kind == wire.LookedUp:
		section = Hosts
	case s.isScratch(from) && s.isScratch(cmp.Or(to, from)):
		section = Scratch
	}
	s.add(section, Fact{What: string(note.Kind), Subject: note.Text}, at)
}

func (s *Story) isScratch(file string) bool {
	if _, inGit, ok := strings.Cut(file, "/.git/"); ok {
		return !strings.HasPrefix(inGit, "hooks/") && inGit != "config" // those two run programs
	}
	switch {
	case s.Directory != "" && paths.Within(file, s.Directory):
		return paths.Bytecode(file)
	case paths.Within(file, s.home):
		return paths.Bytecode(file) || paths.Cache(file)
	}
	return paths.Within(file, "/tmp") || paths.Within(file, "/var/tmp")
}

// WriteJSON streams the story as one object: the session, the totals of lines, and at most limit lines of each section.
// A negative limit means all.
func (s *Story) WriteJSON(ctx context.Context, w io.Writer, limit int) error {
	out := bufio.NewWriter(w) // keeps its first error for Flush
	totals, err := s.Totals(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "{\n  \"session\": %s,\n  \"totals\": %s", audit.SafeJSON(s.Session), audit.SafeJSON(totals))
	for _, section := range Sections() {
		fmt.Fprintf(out, ",\n  %q: [", section)
		separator := ""
		for line, err := range s.Lines(ctx, section, limit) {
			if err != nil {
				return err
			}
			fmt.Fprintf(out, "%s\n    %s", separator, audit.SafeJSON(line))
			separator = ","
		}
		fmt.Fprint(out, "]")
	}
	fmt.Fprint(out, "\n}\n")
	return out.Flush()
}
