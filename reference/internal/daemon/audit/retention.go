package audit

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/klauspost/compress/zstd"

	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/wire"
)

// pruneBatch bounds the memory that a prune takes, and how long it keeps the writer waiting.
const pruneBatch = 4096

// clockSlack is how far ahead a record's time may be and still count as the present.
const clockSlack = time.Hour

// Retention says which records leave the database.
type Retention struct {
	Before  time.Time // those stamped earlier,
	Through int64     // and numbered no higher
	Archive bool      // whether they go to cold storage first
}

// Prune removes the longest run of expired records from the start of the chain, and counts them. It verifies them
// first, since removing a broken record would hide the break.
func (s *Store) Prune(ctx context.Context, policy Retention) (removed int64, err error) {
	if err := s.refuseWrite(); err != nil {
		return 0, err
	}
	if policy.Through, err = s.lastExpired(ctx, policy); err != nil {
		return 0, s.judge(err)
	}
	for {
		var expired []wire.Record
		err := s.judge(s.Snapshot(ctx, func(q database.Querier) (err error) {
			expired, err = expiredRun(ctx, q, policy.Through)
			return err
		}))
		if err != nil || len(expired) == 0 {
			return removed, err
		}
		if policy.Archive {
			if err := s.archive(expired); err != nil {
				return removed, err
			}
		}
		if err := s.remove(expired[0].ChainSequence, &expired[len(expired)-1], policy.Archive); err != nil {
			return removed, err
		}
		removed += int64(len(expired))
	}
}

// lastExpired returns the number of the last expired record that no record within the window precedes. One dated in
// the future is not within it: a clock was wrong, and the record leaves with its neighbours.
func (s *Store) lastExpired(ctx context.Context, policy Retention) (sequence int64, err error) {
	err = s.readers.QueryRowContext(ctx, `SELECT coalesce(max(chain_sequence), 0) FROM audit_log NOT INDEXED WHERE timestamp < :before AND chain_sequence <=
		coalesce((SELECT chain_sequence FROM audit_log NOT INDEXED WHERE chain_sequence <= :through AND timestamp BETWEEN :before AND :now
			ORDER BY chain_sequence LIMIT 1), :through)`,
		sql.Named("before", database.Nanos(policy.Before)), sql.Named("now", time.Now().Add(clockSlack).UnixNano()), sql.Named("through", policy.Through)).Scan(&sequence)
	return sequence, err
}

func expiredRun(ctx context.Context, q database.Querier, through int64) ([]wire.Record, error) {
	e, err := readEnds(ctx, q)
	if err != nil {
		return nil, err
	}
	run, err := database.Collect(selectRecords(ctx, q, "WHERE chain_sequence <= ? ORDER BY chain_sequence LIMIT ?", through, pruneBatch))
	if err != nil || len(run) == 0 {
		return nil, err
	}
	return run, e.walk(ctx, q, e.boundary.sequence, run[len(run)-1].ChainSequence)
}

func (s *Store) archive(records []wire.Record) error {
	days := map[string][]byte{}
	for i := range records {
		line, err := json.Marshal(&records[i])
		if err != nil {
			return err
		}
		day := records[i].Timestamp.Format(time.DateOnly)
		days[day] = append(append(days[day], line...), '\n')
	}
	compressor, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	defer compressor.Close()
	for day, lines := range days {
		if err := s.extendArchive(day, compressor.EncodeAll(lines, nil)); err != nil {
			return err
		}
	}
	return nil
}

// remove deletes the records from first to last, which becomes the boundary to which the rest must link.
func (s *Store) remove(first int64, last *wire.Record, archived bool) error {
	return s.Transact(func(tx *sql.Tx) error {
		_, err := tx.Exec(`
			INSERT INTO audit_tally SELECT timestamp / :hour, record_type, proxy_action, -count(*)
				FROM audit_log NOT INDEXED WHERE chain_sequence <= :sequence GROUP BY 1, 2, 3`+addToTally+`;
			INSERT INTO audit_dropped SELECT :first, :sequence WHERE NOT :archived;
			DELETE FROM audit_tally WHERE records = 0;
			DELETE FROM audit_log WHERE chain_sequence <= :sequence;
			UPDATE audit_chain SET boundary_sequence = :sequence, boundary_hash = :hash`,
			sql.Named("hour", int64(time.Hour)), sql.Named("sequence", last.ChainSequence), sql.Named("hash", last.RecordHash),
			sql.Named("first", first), sql.Named("archived", archived))
		return err
	})
}
