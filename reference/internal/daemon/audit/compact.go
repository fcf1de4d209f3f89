package audit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

var errBeingRead = errors.New("the database is unchanged: another process is reading it")

// Size is the room that a database takes, in bytes.
type Size struct{ OnDisk, Free int64 }

// Compact rewrites the database without its free pages, verifies the copy and swaps it in. If anything fails, the
// original stays. Afterwards the store is good only for Close.
func (s *Store) Compact(ctx context.Context) (before, after Size, err error) {
	if err := s.refuseWrite(); err != nil {
		return before, after, err
	}
	if before, err = s.size(); err != nil {
		return before, after, err
	}
	workDir := filepath.Join(s.dir, "compacting") // the writer lock makes the name ours
	if err := errors.Join(os.RemoveAll(workDir), os.Mkdir(workDir, 0o700)); err != nil {
		return before, after, err
	}
	defer os.RemoveAll(workDir)
	draft := filepath.Join(workDir, databaseName)
	if after, err = s.copyTo(ctx, draft); err != nil {
		return before, after, fmt.Errorf("the database is unchanged: %w", err)
	}
	// The old file's write-ahead log must be empty and gone before a different file takes the name.
	var busy, frames, copied int
	if err := s.writer.db.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &copied); err != nil || busy != 0 {
		return before, after, errors.Join(errBeingRead, err)
	}
	if err := errors.Join(s.readers.Close(), s.writer.db.Close()); err != nil {
		return before, after, err
	}
	// The last connection to close removes the log, and an idle one does not hold up a checkpoint.
	if _, err := os.Stat(s.Path() + "-wal"); !errors.Is(err, fs.ErrNotExist) {
		return before, after, errors.Join(errBeingRead, err)
	}
	return before, after, replaceDurably(draft, s.Path())
}

func (s *Store) copyTo(ctx context.Context, draft string) (size Size, err error) {
	if _, err := s.writer.db.ExecContext(ctx, "VACUUM INTO ?", draft); err != nil {
		return size, err
	}
	if err := os.Chmod(draft, 0o600); err != nil {
		return size, err
	}
	copied, err := Open(filepath.Dir(draft), 0)
	if err != nil {
		return size, err
	}
	defer func() { err = errors.Join(err, copied.Close()) }()
	if _, err := copied.Verify(ctx); err != nil {
		return size, err
	}
	if copied.writer.head != s.writer.head {
		return size, errors.New("the copy ends at another record than the original")
	}
	if _, err := copied.writer.db.Exec("PRAGMA journal_mode = WAL"); err != nil {
		return size, err
	}
	return copied.size()
}

func (s *Store) size() (size Size, err error) {
	err = s.writer.db.QueryRow("SELECT page_count * page_size, freelist_count * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size").
		Scan(&size.OnDisk, &size.Free)
	return size, err
}
