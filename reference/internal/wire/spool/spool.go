// Package spool keeps a session's records on disk until the audit log has them. The supervisor writes each before its
// call takes effect, and sends them on from here. If it dies or cannot reach a daemon, the next daemon finds the file
// unlocked, and takes what is left.
//
// A spool is lines of text. The first names the format and says how far the file has been delivered. Each other is an
// entry, as JSON.
package spool

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/wire"
)

const (
	suffix       = ".spool"
	version      = 1
	headerFormat = "grith-ref spool %d delivered %019d\n" // always as long, so that it is rewritten in place
	// batchBytes keeps a batch within the daemon's limit, and is also the size at which a delivered file is emptied.
	batchBytes = 1 << 20
)

// entry has one of its first four fields.
type entry struct {
	// Template is the first entry: the record into which notes are gathered.
	Template *wire.Record `json:"template,omitempty"`
	Record   *wire.Record `json:"record,omitempty"`
	// Standby goes into the log only if the supervisor dies before it writes a Record with the same id.
	Standby *wire.Record `json:"standby,omitempty"`
	Note    *wire.Note   `json:"note,omitempty"`
	At      time.Time    `json:"at,omitzero"` // of a Note
}

// Spool is one session's file, locked for as long as it is open. One goroutine may deliver while any others write.
type Spool struct {
	file     *os.File
	path     string
	template wire.Record

	mu        sync.Mutex // guards the fields below
	size      int64
	delivered int64
	preamble  int64 // the header, the template and the standby for the session's end, which outlast an emptying
	standbys  map[uuid.UUID]bool
}

func pathOf(dir string, session uuid.UUID) string { return filepath.Join(dir, session.String()+suffix) }

// Create makes the spool of the template's session.
func Create(dir string, template wire.Record) (*Spool, error) {
	s := &Spool{path: pathOf(dir, template.SessionID), template: template, standbys: map[uuid.UUID]bool{}}
	s.size = int64(len(fmt.Sprintf(headerFormat, version, 0)))
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		s.file, err = os.CreateTemp(dir, "new-")
	}
	if err != nil {
		return nil, err
	}
	// It gets its name only when it is locked, or a daemon could take it for an abandoned one.
	err = errors.Join(unix.Flock(int(s.file.Fd()), unix.LOCK_EX), s.markDelivered(s.size), s.write(entry{Template: &template}))
	if err == nil {
		err = os.Rename(s.file.Name(), s.path)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(s.file.Name()), s.file.Close())
	}
	return s, nil
}

// Add writes a record. Once it returns nil, the record outlives this process.
func (s *Spool) Add(r *wire.Record) error { return s.write(entry{Record: r}) }

// Standby writes the record that is to stand if this process dies before it adds another with the same id.
func (s *Spool) Standby(r *wire.Record) error { return s.write(entry{Standby: r}) }

// Note writes a note, which will be delivered in a record of activity together with its neighbours.
func (s *Spool) Note(note wire.Note) error { return s.write(entry{Note: &note, At: time.Now().UTC()}) }

func (s *Spool) write(e entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.file.WriteAt(append(line, '\n'), s.size); err != nil {
		return errors.Join(err, s.file.Truncate(s.size))
	}
	s.size += int64(len(line)) + 1
	switch {
	case e.Template != nil, e.Standby != nil && e.Standby.ToolCallType == wire.SessionEnd:
		s.preamble = s.size
	case e.Standby != nil:
		s.standbys[e.Standby.ID] = true
	case e.Record != nil:
		delete(s.standbys, e.Record.ID)
	}
	return nil
}

// Backlog is how many bytes wait to be delivered.
func (s *Spool) Backlog() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.size - s.delivered
}

// Deliver hands what waits to store, a batch at a time, until it fails. A batch may be handed over twice.
func (s *Spool) Deliver(store func([]wire.EncodedRecord) error) error {
	s.mu.Lock()
	from, end := s.delivered, s.size
	s.mu.Unlock()
	for in := bufio.NewReader(io.NewSectionReader(s.file, from, end-from)); from < end; {
		batch, length, err := s.readBatch(in)
		if err == nil && len(batch) > 0 {
			err = store(batch)
		}
		if errors.Is(err, wire.ErrRejected) { // to try again would keep every later record out too
			err = store([]wire.EncodedRecord{s.gap("%d records are lost: %v", len(batch), err).Encoded()})
		}
		if err != nil {
			return err
		}
		from += length
		s.advance(from)
	}
	return nil
}

// readBatch reads at least one line. It gathers each run of notes into one record.
func (s *Spool) readBatch(in *bufio.Reader) (batch []wire.EncodedRecord, length int64, err error) {
	var notes []wire.Note
	var began time.Time
	gather := func() {
		if notes != nil {
			r := s.template
			r.SetNotes(notes...)
			r.ID, r.Timestamp = uuid.NewSHA1(r.SessionID, fmt.Appendf(nil, "%d %d", began.UnixNano(), len(notes))), began // the same if read again
			batch, notes = append(batch, r.Encoded()), nil
		}
	}
	for len(batch) < wire.MaxBatch-1 && length < batchBytes {
		line, err := in.ReadBytes('\n')
		if len(line) == 0 && length > 0 {
			break
		} else if len(line) == 0 {
			return nil, 0, err
		}
		length += int64(len(line))
		var e entry
		record := recordIn(line)
		if record == nil && json.Unmarshal(line, &e) != nil {
			e = entry{Record: s.damaged(line)}
		}
		if e.Record != nil {
			record = e.Record.Encoded()
		}
		if record != nil || e.At.Sub(began) > time.Second {
			gather()
		}
		if record != nil {
			batch = append(batch, record)
		} else if e.Note != nil {
			if notes = append(notes, *e.Note); len(notes) == 1 {
				began = e.At
			}
		}
	}
	gather()
	return batch, length, nil
}

// recordIn returns the record of a line that Add wrote, as it stands, or else nil.
func recordIn(line []byte) wire.EncodedRecord {
	record, isRecord := bytes.CutPrefix(line, []byte(`{"record":`))
	if record = bytes.TrimSuffix(record, []byte("}\n")); !isRecord || !jsontext.Value(record).IsValid() {
		return nil
	}
	return record
}

func (s *Spool) gap(format string, args ...any) *wire.Record {
	return new(wire.NewGap(s.template.SessionID, fmt.Sprintf(format, args...)))
}

func (s *Spool) damaged(text []byte) *wire.Record {
	return s.gap("%d bytes of the session's spool are damaged", len(text))
}

func (s *Spool) advance(to int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if to == s.size && to > batchBytes && s.preamble > 0 && len(s.standbys) == 0 && s.file.Truncate(s.preamble) == nil {
		s.size, to = s.preamble, s.preamble
	}
	_ = s.markDelivered(to) // an old mark only has records delivered again
}

func (s *Spool) markDelivered(to int64) error {
	s.delivered = to
	_, err := s.file.WriteAt(fmt.Appendf(nil, headerFormat, version, to), 0)
	return err
}

// Close removes the file if all of it was delivered, and otherwise leaves it to a daemon.
func (s *Spool) Close() error {
	if s.Backlog() > 0 {
		return s.file.Close()
	}
	return errors.Join(os.Remove(s.path), s.file.Close())
}
