package spool

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/wire"
)

// State is what a session's spool says of its supervisor.
type State int

// The states.
const (
	Absent    State = iota // the log has all of the session
	Live                   // its supervisor runs
	Abandoned              // its supervisor has gone, and records may wait for a daemon
)

// StateOf looks at a session's spool.
func StateOf(dir string, session uuid.UUID) State {
	file, err := os.Open(pathOf(dir, session))
	if err != nil {
		return Absent
	}
	defer file.Close()
	if unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB) != nil {
		return Live
	}
	return Abandoned
}

// Waiting lists the sessions whose spools are abandoned.
func Waiting(dir string) (sessions []uuid.UUID) {
	files, _ := os.ReadDir(dir) // no folder, no spools
	for _, file := range files {
		name, isSpool := strings.CutSuffix(file.Name(), suffix)
		if session, err := uuid.Parse(name); isSpool && err == nil && StateOf(dir, session) == Abandoned {
			sessions = append(sessions, session)
		}
	}
	return sessions
}

// Recover hands the rest of each abandoned spool to store, and removes the spool once that has taken it.
func Recover(dir string, store func([]wire.Record) error) error {
	return recoverSessions(dir, Waiting(dir), store)
}

// RecoverLeft is Recover for what Leave kept.
func RecoverLeft(dir string, store func([]wire.Record) error) error {
	return recoverSessions(dir, []uuid.UUID{uuid.Nil}, store)
}

func recoverSessions(dir string, sessions []uuid.UUID, store func([]wire.Record) error) error {
	var failures []error
	for _, session := range sessions {
		s := &Spool{path: pathOf(dir, session), template: wire.NewRecord(session, "supervisor", wire.SessionActivity, nil)}
		s.template.RecordType = wire.Activity
		if err := s.recover(store); err != nil && !errors.Is(err, fs.ErrNotExist) {
			failures = append(failures, fmt.Errorf("%s: %w", s.path, err))
		}
	}
	return errors.Join(failures...)
}

func (s *Spool) recover(store func([]wire.Record) error) (err error) {
	if s.file, err = os.OpenFile(s.path, os.O_RDWR, 0); err != nil {
		return err
	}
	defer s.file.Close()
	info, err := s.file.Stat()
	if err != nil {
		return err
	}
	in := bufio.NewReader(s.file)
	header, _ := in.ReadString('\n')
	var found int
	if _, err := fmt.Sscanf(header, headerFormat, &found, &s.delivered); found > version {
		return fmt.Errorf("the spool has format %d, and this build reads up to %d", found, version)
	} else if err != nil {
		// So it is after a power cut, which can leave a file empty or full of zeros.
		if err := store([]wire.Record{wire.NewGap(s.template.SessionID, "the session's spool is damaged, so its last records may be lost")}); err != nil {
			return err
		}
		s.delivered = int64(len(header))
	}
	s.size = info.Size()
	standbys := s.survey(in)
	for i, r := range standbys {
		if r.ToolCallType == wire.SessionEnd && info.ModTime().After(r.Timestamp) {
			standbys[i].Timestamp = info.ModTime().UTC() // the last sign of life
		}
	}
	slices.SortFunc(standbys, func(a, b wire.Record) int { return a.Timestamp.Compare(b.Timestamp) })
	if err := s.Deliver(s.decoding(store)); err != nil {
		return err
	}
	for batch := range slices.Chunk(standbys, wire.MaxBatch) {
		if err := store(batch); err != nil {
			return err
		}
	}
	return os.Remove(s.path)
}

// decoding puts a gap in the place of each record that cannot be read.
func (s *Spool) decoding(store func([]wire.Record) error) func([]wire.EncodedRecord) error {
	return func(batch []wire.EncodedRecord) error {
		records := make([]wire.Record, len(batch))
		for i, text := range batch {
			if json.Unmarshal(text, &records[i]) != nil {
				records[i] = *s.damaged(text)
			}
		}
		return store(records)
	}
}

// survey reads the template, and returns the standbys that no record took the place of.
func (s *Spool) survey(in *bufio.Reader) []wire.Record {
	standbys := map[uuid.UUID]wire.Record{}
	for line, _ := in.ReadBytes('\n'); len(line) > 0; line, _ = in.ReadBytes('\n') {
		var e entry
		switch {
		case json.Unmarshal(line, &e) != nil: // Deliver reports it
		case e.Template != nil:
			s.template = *e.Template
		case e.Standby != nil:
			standbys[e.Standby.ID] = *e.Standby
		case e.Record != nil:
			delete(standbys, e.Record.ID)
		}
	}
	return slices.Collect(maps.Values(standbys))
}

// Leave keeps a record for the next daemon, in the spool of no session.
func Leave(dir string, r wire.Record) error {
	s, err := Create(dir, wire.Record{SessionID: uuid.Nil})
	if err != nil {
		return err
	}
	return errors.Join(s.Add(&r), s.Close())
}
