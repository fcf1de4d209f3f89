package audit

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"sync"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/wire"
)

// ErrDuplicate is the error of Append for an id that is taken.
var ErrDuplicate = errors.New("a record with this id exists")

// writer appends to the chain. Batches that arrive during a commit share the next one.
type writer struct {
	db *sql.DB

	mu      sync.Mutex // guards waiting
	waiting []*batch

	turn        sync.Mutex // held while committing or checking; guards the fields below and every batch's outcome
	head        link
	dataVersion int64 // SQLite's mark of changes by other connections, as of the last check
	statements  *statements
}

type statements struct{ insert, tally, head *sql.Stmt }

type batch struct {
	records   []wire.Record
	details   [][]byte // of each record
	skipKnown bool
	done      bool
	err       error
}

func openWriter(path string) (*writer, error) {
	db, err := format.OpenWriter(path)
	if err != nil {
		return nil, err
	}
	return &writer{db: db, dataVersion: -1}, nil
}

// Append adds the records to the chain, all or none, and fills in their chain fields. Once it returns nil they
// survive the death of the process.
func (s *Store) Append(records []wire.Record) error { return s.append(records, false) }

func (s *Store) append(records []wire.Record, skipKnown bool) error {
	if s.writer == nil {
		return ErrReadOnly
	}
	own, err := newBatch(records)
	if err != nil {
		return err
	}
	own.skipKnown = skipKnown
	w := s.writer
	w.mu.Lock()
	w.waiting = append(w.waiting, own)
	w.mu.Unlock()

	w.turn.Lock()
	defer w.turn.Unlock()
	if !own.done {
		w.mu.Lock()
		group := w.waiting
		w.waiting = nil
		w.mu.Unlock()
		s.settle(group)
	}
	return own.err
}

// newBatch does the work that needs no lock.
func newBatch(records []wire.Record) (*batch, error) {
	b := &batch{records: records, details: make([][]byte, len(records))}
	for i := range records {
		r := &records[i]
		r.Source, r.RecordType, r.HashVersion = cmp.Or(r.Source, wire.SourceAgent), cmp.Or(r.RecordType, wire.Full), cmp.Or(r.HashVersion, 1)
		if err := validate(r); err != nil {
			return nil, fmt.Errorf("%w: %w", wire.ErrRejected, err)
		}
		packed, err := packDetails(r)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", wire.ErrRejected, err)
		}
		b.details[i] = packed
	}
	return b, nil
}

// validate refuses what could be stored but not verified or counted afterwards.
func validate(r *wire.Record) error {
	switch {
	case !r.ProxyAction.Valid():
		return fmt.Errorf("proxy_action %q is not allow, queue or deny", r.ProxyAction)
	case r.RecordType != wire.Full && r.RecordType != wire.Compact && r.RecordType != wire.Activity:
		return fmt.Errorf("record_type %q is not full, compact or activity", r.RecordType)
	case r.HashVersion < 1 || r.HashVersion > wire.LatestHashVersion:
		return fmt.Errorf("hash_version %d is not between 1 and %d", r.HashVersion, wire.LatestHashVersion)
	}
	if err := database.CheckTime(r.Timestamp); err != nil {
		return fmt.Errorf("timestamp %w", err)
	}
	return nil
}

// settle commits the group and gives each batch its outcome. The caller holds the turn.
func (s *Store) settle(group []*batch) {
	err := s.quarantine()
	if err == nil {
		err = s.judge(s.writer.commit(group))
		if !errors.Is(err, ErrDuplicate) {
			s.noteWrite(err)
		} else if len(group) > 1 {
			// One client's mistake must not fail the others.
			for i := range group {
				s.settle(group[i : i+1])
			}
			return
		}
	}
	for _, b := range group {
		b.done, b.err = true, err
	}
}

// Head returns the number and hash of the last record written.
func (s *Store) Head() (sequence int64, hash string) {
	if s.writer == nil {
		return 0, ""
	}
	s.writer.turn.Lock()
	defer s.writer.turn.Unlock()
	return s.writer.head.sequence, s.writer.head.hash
}

type tallyKey struct {
	hour       int64
	recordType wire.RecordType
	action     scoring.Action
}

func (w *writer) commit(group []*batch) error {
	if err := w.prepare(); err != nil {
		return err
	}
	head := w.head
	err := database.Transact(w.db, func(tx *sql.Tx) error {
		insert, tallies := tx.Stmt(w.statements.insert), map[tallyKey]int64{}
		for _, b := range group {
			for i := range b.records {
				r := &b.records[i]
				r.ChainSequence, r.PrevHash = head.sequence+1, head.hash
				r.RecordHash = hashOf(r)
				if err := insertRecord(insert, r, b.details[i]); b.skipKnown && errors.Is(err, ErrDuplicate) {
					continue
				} else if err != nil {
					return err
				}
				head = link{r.ChainSequence, r.RecordHash}
				tallies[tallyKey{Hour(r.Timestamp), r.RecordType, r.ProxyAction}]++
			}
		}
		for key, count := range tallies {
			if _, err := tx.Stmt(w.statements.tally).Exec(key.hour, string(key.recordType), string(key.action), count); err != nil {
				return err
			}
		}
		_, err := tx.Stmt(w.statements.head).Exec(head.sequence, head.hash)
		return err
	})
	if err == nil {
		w.head = head
	}
	return err
}

func insertRecord(insert *sql.Stmt, r *wire.Record, details []byte) error {
	_, err := insert.Exec(r.ChainSequence, r.ID.String(), r.Timestamp.UnixNano(), r.SessionID.String(), r.PluginID,
		string(r.RecordType), string(r.ProxyAction), r.TaskContext, r.ToolCallType, r.ArgumentsSummary,
		r.PrevHash, r.RecordHash, details)
	if cause, ok := errors.AsType[*sqlite.Error](err); ok && cause.Code() == sqlite3.SQLITE_CONSTRAINT_UNIQUE {
		return fmt.Errorf("%w: %s", ErrDuplicate, r.ID)
	}
	return err
}

const addToTally = " ON CONFLICT DO UPDATE SET records = records + excluded.records"

// prepare compiles the statements at the first write, which keeps opening quick.
func (w *writer) prepare() error {
	if w.statements != nil {
		return nil
	}
	insert, insertErr := w.db.Prepare("INSERT INTO audit_log (" + columns + ") VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)")
	tally, tallyErr := w.db.Prepare("INSERT INTO audit_tally VALUES (?,?,?,?)" + addToTally)
	head, headErr := w.db.Prepare("UPDATE audit_chain SET head_sequence = ?, head_hash = ?")
	if err := errors.Join(insertErr, tallyErr, headErr); err != nil {
		return err
	}
	w.statements = &statements{insert, tally, head}
	return nil
}
