// Package audit owns the tamper-evident audit log: the hash chain, the single writer, verification and
// quarantine, queries, exports, retention into cold archives, and compaction.
package audit

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/daemon/database"
)

// ErrReadOnly is returned by a write to a store that does not hold the writer lock.
var ErrReadOnly = errors.New("another grith process owns the audit database")

// minFreeBytes is the room below which the disk counts as full. The write-ahead log reuses space that it already
// has, so a write that succeeds says little about the next.
const minFreeBytes = 128 << 10

// Store is the audit log in one directory. It is safe for concurrent use.
type Store struct {
	dir     string
	readers *sql.DB
	lock    *os.File // nil unless this store is the writer
	writer  *writer  // likewise

	mu         sync.Mutex // guards the fields below
	fault      *Fault     // set for good once verification fails
	writeError error      // why the latest write failed, if it did
}

// Open opens the log in dir as its only writer, creating it if need be, and verifies its newest records. If another
// process keeps the writer lock for longer than lockWait, the store is read-only. That and a broken chain are no
// errors here: Health reports them.
func Open(dir string, lockWait time.Duration) (*Store, error) {
	path := filepath.Join(dir, databaseName)
	if _, err := format.Recognise(path); err != nil {
		return nil, err
	}
	lock, err := acquireLock(dir, lockWait)
	if errors.Is(err, ErrReadOnly) {
		return OpenReadOnly(dir)
	}
	if err != nil {
		return nil, err
	}
	s := &Store{dir: dir, lock: lock}
	if s.writer, err = openWriter(path); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	if s.readers, err = database.Readers(path); err != nil {
		return nil, errors.Join(err, s.writer.db.Close(), lock.Close())
	}
	if err := s.Check(context.Background()); err != nil && s.Health().Quarantined == "" {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// OpenReadOnly opens the log in dir without locking, creating or verifying anything. A missing log reads as empty.
func OpenReadOnly(dir string) (*Store, error) {
	readers, err := format.OpenReader(filepath.Join(dir, databaseName))
	if err != nil {
		return nil, err
	}
	return &Store{dir: dir, readers: readers}, nil
}

// Close releases the database and the writer lock.
func (s *Store) Close() error {
	err := s.readers.Close()
	if s.writer != nil {
		err = errors.Join(err, s.writer.db.Close(), s.lock.Close())
	}
	return err
}

// Path is the database file.
func (s *Store) Path() string { return filepath.Join(s.dir, databaseName) }

// IsWriter reports whether this store holds the writer lock.
func (s *Store) IsWriter() bool { return s.writer != nil }

// Health gives the reason why records cannot be written, if there is one. At most one field is set.
type Health struct {
	Quarantined string // the chain failed verification
	ReadOnly    string // the lock is another's, or the disk is full or failing
}

// Health says whether a record could be written now. It is cheap enough to ask before admitting each session.
func (s *Store) Health() Health {
	s.mu.Lock()
	fault, writeError := s.fault, s.writeError
	s.mu.Unlock()
	if fault != nil {
		return Health{Quarantined: fault.Error()}
	}
	if s.writer == nil {
		return Health{ReadOnly: ErrReadOnly.Error()}
	}
	var disk unix.Statfs_t
	if unix.Statfs(s.dir, &disk) == nil && disk.Blocks > 0 && disk.Bavail*uint64(disk.Bsize) < minFreeBytes {
		return Health{ReadOnly: fmt.Sprintf("the disk that holds %s is full", s.dir)}
	}
	if writeError != nil {
		writeError = s.Transact(func(tx *sql.Tx) error {
			// SQLite skips an update that changes nothing, so change something and change it back.
			_, err := tx.Exec("UPDATE audit_chain SET head_sequence = ~head_sequence; UPDATE audit_chain SET head_sequence = ~head_sequence")
			return err
		})
		s.noteWrite(writeError)
	}
	if writeError != nil {
		return Health{ReadOnly: "the last write failed: " + writeError.Error()}
	}
	return Health{}
}

func (s *Store) noteWrite(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writeError = err
}

// quarantine returns the fault that stopped the log, or nil.
func (s *Store) quarantine() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fault == nil {
		return nil
	}
	return s.fault
}

func (s *Store) refuseWrite() error {
	if s.writer == nil {
		return ErrReadOnly
	}
	return s.quarantine()
}

// Transact runs work on the writer's connection, for tables that share the database with the log.
func (s *Store) Transact(work func(*sql.Tx) error) error {
	if err := s.refuseWrite(); err != nil {
		return err
	}
	return database.Transact(s.writer.db, work)
}

// Snapshot runs work on one unchanging, read-only view of the database.
func (s *Store) Snapshot(ctx context.Context, work func(database.Querier) error) error {
	tx, err := s.readers.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	return work(tx)
}
