// Package analytics owns the local projection of the audit log: decisions by the hour and the latest queued and
// denied calls. The projection lives in the audit database, outlasts the records it was made from, and can always be
// rebuilt from them and their archives.
package analytics

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/wire"
)

const (
	schemaVersion = 1
	batchSize     = 512
	recentEvents  = 20

	// Window is how long the projection is kept.
	Window = 90 * 24 * time.Hour
)

// The tables are made at the first fold, which keeps the daemon's start quick.
const schema = `
CREATE TABLE IF NOT EXISTS analytics_state (
	version INTEGER NOT NULL, through_sequence INTEGER NOT NULL, through_at INTEGER NOT NULL,
	latest_at INTEGER NOT NULL, folded INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS analytics_hourly (
	hour INTEGER, decision TEXT, calls INTEGER NOT NULL, PRIMARY KEY (hour, decision)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS analytics_events (
	sequence INTEGER PRIMARY KEY, occurred_at INTEGER NOT NULL, session_id TEXT NOT NULL,
	decision TEXT NOT NULL, call_type TEXT NOT NULL
)`

// Projection is the analytics of one audit log.
type Projection struct{ log *audit.Store }

// Of returns the projection kept in the log's database.
func Of(log *audit.Store) Projection { return Projection{log} }

// state is how far the projection has come. It is stored in the transaction that stores the counts, so after a crash
// no record is counted twice or not at all.
type state struct {
	made      bool // whether the tables exist
	through   int64
	throughAt int64 // the timestamp of record number through, in nanoseconds
	latestAt  int64 // the latest timestamp of any record folded
	folded    int64 // less than through if records were lost before they were folded
}

func readState(ctx context.Context, q database.Querier) (s state, err error) {
	err = q.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema WHERE name = 'analytics_state'").Scan(&s.made)
	if err != nil || !s.made {
		return s, err
	}
	var version int
	err = q.QueryRowContext(ctx, "SELECT * FROM analytics_state").Scan(&version, &s.through, &s.throughAt, &s.latestAt, &s.folded)
	if err == nil && version > schemaVersion {
		err = fmt.Errorf("the analytics projection %w (format %d; this build reads up to %d)", database.ErrNewer, version, schemaVersion)
	}
	return s, err
}

// Advance folds at most the given number of batches from the tail of the log, or all of it if batches is negative.
// It returns the number of the last record folded.
func (p Projection) Advance(ctx context.Context, batches int) (through int64, err error) {
	for more := true; more && batches != 0 && err == nil; batches-- {
		err = errors.Join(ctx.Err(), p.log.Transact(func(tx *sql.Tx) error {
			// An interrupted query would cost the writer its connection, and a batch is brief.
			ctx := context.WithoutCancel(ctx)
			s, err := readState(ctx, tx)
			if err != nil {
				return err
			}
			tail, err := audit.Outlines(ctx, tx, s.through, batchSize)
			if err == nil {
				err = s.fold(tx, tail)
			}
			through, more = s.through, len(tail) == batchSize
			return err
		}))
	}
	return through, err
}

type bucket struct {
	hour     int64
	decision scoring.Action
}

// fold adds records to the projection. The outcome does not depend on their order or on how they are batched.
func (s *state) fold(tx *sql.Tx, records []audit.Outline) error {
	if len(records) == 0 {
		return nil
	}
	if !s.made {
		if _, err := tx.Exec(schema); err != nil {
			return err
		}
		s.made = true
	}
	calls := map[bucket]int64{}
	for _, r := range records {
		at := r.Timestamp.UnixNano()
		s.folded, s.latestAt = s.folded+1, max(s.latestAt, at)
		if r.Sequence > s.through {
			s.through, s.throughAt = r.Sequence, at
		}
		if r.Type != wire.Full {
			continue
		}
		calls[bucket{audit.Hour(r.Timestamp), r.Action}]++
		if r.Action != scoring.Allow {
			if _, err := tx.Exec("INSERT INTO analytics_events VALUES (?,?,?,?,?)", r.Sequence, at, r.SessionID, r.Action, r.CallKind); err != nil {
				return err
			}
		}
	}
	for b, n := range calls {
		if _, err := tx.Exec("INSERT INTO analytics_hourly VALUES (?,?,?) ON CONFLICT DO UPDATE SET calls = calls + excluded.calls", b.hour, b.decision, n); err != nil {
			return err
		}
	}
	if _, err := tx.Exec(`DELETE FROM analytics_events WHERE sequence NOT IN
		(SELECT sequence FROM analytics_events ORDER BY occurred_at DESC, sequence DESC LIMIT ?)`, recentEvents); err != nil {
		return err
	}
	_, err := tx.Exec("REPLACE INTO analytics_state (rowid, version, through_sequence, through_at, latest_at, folded) VALUES (1,?,?,?,?,?)",
		schemaVersion, s.through, s.throughAt, s.latestAt, s.folded)
	return err
}

// Forget drops what lies before the cutoff.
func (p Projection) Forget(ctx context.Context, cutoff time.Time) error {
	return p.log.Transact(func(tx *sql.Tx) error {
		if s, err := readState(context.WithoutCancel(ctx), tx); err != nil || !s.made {
			return err
		}
		_, hourlyErr := tx.Exec("DELETE FROM analytics_hourly WHERE hour < ?", audit.Hour(cutoff))
		_, eventsErr := tx.Exec("DELETE FROM analytics_events WHERE occurred_at < ?", database.Nanos(cutoff))
		return errors.Join(hourlyErr, eventsErr)
	})
}

// Rebuild replaces the projection, in one transaction, with one made from the archives and the database. It returns
// the number of records read.
func (p Projection) Rebuild(ctx context.Context) (int64, error) {
	boundary, _, extentErr := p.log.Extent(ctx)
	days, daysErr := p.log.ArchivedDays()
	if err := errors.Join(extentErr, daysErr); err != nil {
		return 0, err
	}
	var s state
	err := p.log.Transact(func(tx *sql.Tx) error {
		if _, err := tx.Exec("DROP TABLE IF EXISTS analytics_state; DROP TABLE IF EXISTS analytics_hourly; DROP TABLE IF EXISTS analytics_events"); err != nil {
			return err
		}
		for _, day := range days {
			if err := p.foldArchive(tx, &s, day, boundary); err != nil {
				return err
			}
		}
		for {
			tail, err := audit.Outlines(ctx, tx, s.through, batchSize)
			if err != nil || len(tail) == 0 {
				return err
			}
			if err := s.fold(tx, tail); err != nil {
				return err
			}
		}
	})
	return s.folded, err
}

func (p Projection) foldArchive(tx *sql.Tx, s *state, day string, boundary int64) error {
	var batch []audit.Outline
	err := p.log.ReadArchive(day, boundary, func(r *wire.Record) error {
		if batch = append(batch, audit.OutlineOf(r)); len(batch) < batchSize {
			return nil
		}
		full := batch
		batch = nil
		return s.fold(tx, full)
	})
	if err != nil {
		return err
	}
	return s.fold(tx, batch)
}
