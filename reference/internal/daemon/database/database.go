// Package database opens the reference's SQLite files. It creates them atomically, stamps each with an owner and a
// format version, and refuses, without touching it, a file that another program or a later release wrote.
package database

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Format describes one kind of database.
type Format struct {
	ApplicationID uint32 // SQLite's application_id: marks a file as ours
	// Schema makes version 1, and each of Upgrades the next version. Only a writer upgrades a file, so a reader must
	// do without what an upgrade adds.
	Schema   string
	Upgrades []string
}

// version is SQLite's user_version.
func (f Format) version() int { return 1 + len(f.Upgrades) }

// upgrade returns the statements that bring a version up to date.
func (f Format) upgrade(from int) string {
	return fmt.Sprintf("%s; PRAGMA user_version = %d", strings.Join(f.Upgrades[max(from, 1)-1:], ";"), f.version())
}

// Errors for a file that this build must leave alone.
var (
	ErrForeign = errors.New("was not created by grith-ref, which will not alter it")
	ErrDamaged = errors.New("is damaged")
	ErrNewer   = errors.New("was written by a later release of grith-ref")
)

const (
	elsewhere = "set general.audit_dir (or GRITH_AUDIT_DIR) to another directory"

	// A commit is in the write-ahead log, and so survives the death of the process, before it is acknowledged.
	// Only checkpoints wait for the disk.
	writerOptions = "mode=rw&_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=synchronous(NORMAL)" +
		"&_pragma=journal_size_limit(16777216)"
	readerOptions = "mode=ro&_pragma=busy_timeout(5000)"
	maxReaders    = 4

	magic               = "SQLite format 3\x00"
	applicationIDOffset = 68 // in SQLite's file header
)

// OpenWriter opens the database for writing on a single connection, and creates it if it is missing.
func (f Format) OpenWriter(path string) (*sql.DB, error) {
	exists, err := f.Recognise(path)
	if err != nil {
		return nil, err
	}
	if !exists {
		if err := f.create(path); err != nil {
			return nil, fmt.Errorf("create %s: %w", path, err)
		}
	}
	return f.open(path, writerOptions, 1)
}

// OpenReader opens the database read-only. A missing one reads as empty and is not created.
func (f Format) OpenReader(path string) (*sql.DB, error) {
	exists, err := f.Recognise(path)
	if err != nil {
		return nil, err
	}
	if exists {
		return f.open(path, readerOptionsFor(path), maxReaders)
	}
	db, err := connect(":memory:", "", 1)
	if err != nil {
		return nil, err
	}
	if _, err := db.Exec(f.Schema + ";" + f.upgrade(1)); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// readerOptionsFor lets a backup be read where SQLite cannot create its two files beside it. With no log there, nobody
// has the database open.
func readerOptionsFor(path string) string {
	if _, err := os.Stat(path + "-wal"); errors.Is(err, fs.ErrNotExist) && unix.Access(filepath.Dir(path), unix.W_OK) != nil {
		return readerOptions + "&immutable=1"
	}
	return readerOptions
}

// Readers returns a read-only pool for a file that this process already has open for writing. OpenReader would not
// do: closing the descriptor through which it reads the header drops every POSIX lock the process holds on the file.
func Readers(path string) (*sql.DB, error) {
	return connect(path, readerOptions, maxReaders)
}

// Recognise reports whether a database is at path, and fails with ErrForeign if it is someone else's. It reads the
// header itself, because SQLite creates files beside a database that it merely opens. The process must not have the
// database open.
func (f Format) Recognise(path string) (exists bool, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer file.Close()
	var header [applicationIDOffset + 4]byte
	length, err := io.ReadFull(file, header[:])
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return false, err
	}
	if header == [len(header)]byte{} || length < len(header) && strings.HasPrefix(magic, string(header[:min(length, len(magic))])) {
		return false, damaged(path, errors.New("its header is gone"))
	}
	if binary.BigEndian.Uint32(header[applicationIDOffset:]) != f.ApplicationID {
		return false, fmt.Errorf("%s %w; %s", path, ErrForeign, elsewhere)
	}
	return true, nil
}

func (f Format) open(path, options string, connections int) (*sql.DB, error) {
	db, err := connect(path, options, connections)
	if err != nil {
		return nil, err
	}
	var version int
	if err := db.QueryRow("SELECT user_version FROM pragma_user_version").Scan(&version); err != nil {
		return nil, errors.Join(cannot("open", path, err), db.Close())
	}
	if version > f.version() {
		return nil, errors.Join(fmt.Errorf("%s %w (format %d; this build reads up to %d); upgrade, or %s",
			path, ErrNewer, version, f.version(), elsewhere), db.Close())
	}
	if version < f.version() && options == writerOptions {
		err := Transact(db, func(tx *sql.Tx) error {
			if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil || version >= f.version() {
				return err // another writer came first
			}
			_, err := tx.Exec(f.upgrade(version))
			return err
		})
		if err != nil {
			return nil, errors.Join(cannot("upgrade", path, err), db.Close())
		}
	}
	return db, nil
}

// IsDamage reports whether SQLite has found a file not to be as it wrote it.
func IsDamage(err error) bool {
	const primary = 0xff // the rest of a code only adds detail
	cause, ok := errors.AsType[*sqlite.Error](err)
	return ok && (cause.Code()&primary == sqlite3.SQLITE_CORRUPT || cause.Code()&primary == sqlite3.SQLITE_NOTADB)
}

func cannot(verb, path string, err error) error {
	if IsDamage(err) {
		return damaged(path, err)
	}
	return fmt.Errorf("%s %s: %w", verb, path, err)
}

func damaged(path string, cause error) error {
	return fmt.Errorf("%s %w (%v). It is left as it is: restore it from a backup, or move it aside, with any -wal and -shm file, to begin anew",
		path, ErrDamaged, cause) //nolint:errorlint // callers go by ErrDamaged
}

// create builds the database under another name and links it into place, so that no crash leaves half of one and
// the loser of a race adopts the winner's.
func (f Format) create(path string) error {
	// SQLite would replay a stray log onto the new file. Looking at it first tells it from that of a racing creator.
	if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > 0 {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s-wal belongs to a database that is gone; move it to where that went", path)
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	db, err := connect(draft.Name(), "_pragma=journal_mode(OFF)&_pragma=synchronous(OFF)", 1)
	if err != nil {
		return err
	}
	_, err = db.Exec(fmt.Sprintf("BEGIN; PRAGMA application_id = %d; %s; %s; COMMIT; PRAGMA journal_mode = WAL",
		f.ApplicationID, f.Schema, f.upgrade(1)))
	if err := errors.Join(err, db.Close(), draft.Sync()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func connect(path, options string, connections int) (*sql.DB, error) {
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+"?"+options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

// Temporary makes a database that lasts until it is closed. It is in memory while it is small, and then in a nameless file.
func Temporary(schema string) (*sql.DB, error) {
	db, err := connect("", "_pragma=journal_mode(OFF)&_pragma=synchronous(OFF)", 1)
	if err != nil {
		return nil, err
	}
	if _, err := db.Exec(schema); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}
