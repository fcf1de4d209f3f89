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
	for {
		var expired []wire.Record
		err := s.judge(s.Snapshot(ctx, func(q database.Querier) (err error) {
			expired, err = expiredRun(ctx, q, policy)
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
		if err := s.removeThrough(&expired[len(expired)-1]); err != nil {
			return removed, err
		}
		removed += int64(len(expired))
	}
}

func expiredRun(ctx context.Context, q database.Querier, policy Retention) ([]wire.Record, error) {
	e, err := readEnds(ctx, q)
	if err != nil {
		return nil, err
	}
	var run []wire.Record
	for r, err := range selectRecords(ctx, q, "WHERE chain_sequence <= ? ORDER BY chain_sequence LIMIT ?", policy.Through, pruneBatch) {
		if err != nil {
			return nil, err
		}
		if !r.Timestamp.Before(policy.Before) {
			break
		}
		run = append(run, r)
	}
	if len(run) == 0 {
		return nil, nil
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

// removeThrough deletes the records up to last, which becomes the boundary to which the rest must link.
func (s *Store) removeThrough(last *wire.Record) error {
	return s.Transact(func(tx *sql.Tx) error {
		_, err := tx.Exec(`
			INSERT INTO audit_tally SELECT timestamp / :hour, record_type, proxy_action, -count(*)
				FROM audit_log NOT INDEXED WHERE chain_sequence <= :sequence GROUP BY 1, 2, 3`+addToTally+`;
			DELETE FROM audit_tally WHERE records = 0;
			DELETE FROM audit_log WHERE chain_sequence <= :sequence;
			UPDATE audit_chain SET boundary_sequence = :sequence, boundary_hash = :hash`,
			sql.Named("hour", int64(time.Hour)), sql.Named("sequence", last.ChainSequence), sql.Named("hash", last.RecordHash))
		return err
	})
}
