package audit

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/wire"
)

// verifyWindow is how many of the newest records Check covers, which bounds the time to start however long the log
// is. Verify walks the rest in stretches of the same size.
const verifyWindow = 512

// A patrol of more records than patrolAtOnce rests patrolRest times as long as it works.
const (
	patrolAtOnce = 16_384
	patrolRest   = 9
)

// FaultKind says how a chain failed verification.
type FaultKind int

// The kinds of fault.
const (
	Broken         FaultKind = iota // a record was changed, removed or moved
	AnchorMismatch                  // the first record does not follow the last archived one
	Unanchored                      // the first record is not number 1, and nothing was archived
	Damaged                         // SQLite cannot read the file
)

// Fault is the first place at which a chain fails verification.
type Fault struct {
	Kind     FaultKind
	Sequence int64
	RecordID uuid.UUID
	Reason   string
}

func (f *Fault) Error() string {
	if f.Kind == Damaged {
		return f.Reason
	}
	return fmt.Sprintf("audit chain verification failed at sequence %d for record %s: %s", f.Sequence, f.RecordID, f.Reason)
}

// Check verifies both ends of the chain and the place where Verify last failed. It returns a *Fault, and quarantines
// the store, if they do not hold. For the writer it costs next to nothing unless another process has written to the
// file.
func (s *Store) Check(ctx context.Context) error {
	if err := s.quarantine(); err != nil {
		return err
	}
	w := s.writer
	if w == nil {
		return s.judge(s.Snapshot(ctx, func(q database.Querier) error {
			_, err := checkEnds(ctx, q)
			return err
		}))
	}
	w.turn.Lock()
	defer w.turn.Unlock()
	return s.judge(database.Transact(w.db, func(tx *sql.Tx) error {
		var version int64
		if err := tx.QueryRow("PRAGMA data_version").Scan(&version); err != nil || version == w.dataVersion {
			return err
		}
		// An interrupted query would cost the writer its connection.
		e, err := checkEnds(context.WithoutCancel(ctx), tx)
		if err != nil {
			return err
		}
		if w.head != (link{}) && w.head != e.head {
			return &Fault{Sequence: w.head.sequence, Reason: "another process has moved the end of the chain"}
		}
		w.head, w.dataVersion = e.head, version
		return nil
	}))
}

func checkEnds(ctx context.Context, q database.Querier) (ends, error) {
	e, err := readEnds(ctx, q)
	if err != nil {
		return e, err
	}
	newest := max(e.head.sequence-verifyWindow, e.boundary.sequence)
	for _, sequence := range []int64{e.boundary.sequence + 1, e.suspect} {
		if sequence > e.boundary.sequence && sequence <= newest {
			if err := e.walk(ctx, q, sequence-1, sequence); err != nil {
				return e, err
			}
		}
	}
	return e, e.walk(ctx, q, newest, e.head.sequence)
}

// Verify walks the whole chain, in constant memory and without holding up the writer, and returns the number of
// records in it. A *Fault quarantines the store; the writer also notes its place, so that the next Check finds it.
func (s *Store) Verify(ctx context.Context) (records int64, err error) {
	boundary, head, err := s.Extent(ctx)
	if err != nil {
		return 0, s.judge(err)
	}
	if err := s.verifyBetween(ctx, 0, head, 0); err != nil {
		return 0, err
	}
	return head - boundary, s.checkPages(ctx)
}

// Patrol is Verify for the background. It takes a long log at a tenth of full speed, and from a random place, so that
// daemons that each live for a few minutes still cover it between them.
func (s *Store) Patrol(ctx context.Context) error {
	boundary, head, err := s.Extent(ctx)
	if err != nil {
		return err
	}
	if head-boundary <= patrolAtOnce {
		_, err := s.Verify(ctx)
		return err
	}
	start := boundary + rand.Int64N(head-boundary)
	if err := s.verifyBetween(ctx, start, head, patrolRest); err != nil {
		return err
	}
	if err := s.verifyBetween(ctx, 0, start, patrolRest); err != nil {
		return err
	}
	return s.checkPages(ctx)
}

// checkPages finds the damage that a walk of the records would not: in an index, or in another table.
func (s *Store) checkPages(ctx context.Context) error {
	var verdict string
	err := s.readers.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict)
	if err == nil && verdict != "ok" {
		err = &Fault{Kind: Damaged, Reason: "the audit database is damaged: " + strings.Join(strings.Fields(verdict), " ")}
	}
	return s.judge(err)
}

// damageAt turns SQLite's complaint about the file into a fault at a record. Other errors pass unchanged.
func damageAt(sequence int64, err error) error {
	if !database.IsDamage(err) {
		return err
	}
	return &Fault{Kind: Damaged, Sequence: sequence, Reason: fmt.Sprintf("the audit database is damaged, and record %d cannot be read: %v", sequence, err)}
}

// verifyBetween verifies at least the records numbered above after, up to through. Each stretch has a snapshot of its
// own, as one held for minutes would keep the write-ahead log growing.
func (s *Store) verifyBetween(ctx context.Context, after, through int64, rest time.Duration) (err error) {
	for err == nil {
		began := time.Now()
		err = s.Snapshot(ctx, func(q database.Querier) error {
			e, err := readEnds(ctx, q)
			if err != nil {
				return err
			}
			after = max(after, e.boundary.sequence)
			return e.walk(ctx, q, after, min(after+verifyWindow, e.head.sequence))
		})
		if after += verifyWindow; err != nil || after >= through {
			break
		}
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-time.After(rest * time.Since(began)):
		}
	}
	if fault, ok := errors.AsType[*Fault](err); ok && s.refuseWrite() == nil {
		if _, err := s.writer.db.Exec("UPDATE audit_chain SET suspect_sequence = ?", fault.Sequence); err != nil {
			slog.Warn("could not note where the audit chain is broken", "error", err)
		}
	}
	return s.judge(err)
}

// judge quarantines the store if err is a fault or shows one, and returns that.
func (s *Store) judge(err error) error {
	if database.IsDamage(err) {
		err = &Fault{Kind: Damaged, Reason: "the audit database is damaged: " + err.Error()}
	}
	if fault, ok := errors.AsType[*Fault](err); ok {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.fault == nil {
			s.fault = fault
		}
	}
	return err
}

// walk verifies the records numbered above after, up to through. At either end of the chain it also looks beyond,
// where no row may be.
func (e ends) walk(ctx context.Context, q database.Querier, after, through int64) error {
	previous, lowest, highest := e.boundary, int64(math.MinInt64), through
	if after > e.boundary.sequence {
		previous, lowest = link{sequence: after}, after
		err := q.QueryRowContext(ctx, "SELECT record_hash FROM audit_log WHERE chain_sequence = ?", after).Scan(&previous.hash)
		if errors.Is(err, sql.ErrNoRows) {
			return &Fault{Sequence: after, Reason: "non-contiguous chain sequence: the record is missing"}
		} else if err != nil {
			return damageAt(after, err)
		}
	}
	if through == e.head.sequence {
		highest = math.MaxInt64
	}
	for r, err := range selectRecords(ctx, q, "WHERE chain_sequence > ? AND chain_sequence <= ? ORDER BY chain_sequence", lowest, highest) {
		if errors.Is(err, errUnreadable) {
			return &Fault{Sequence: r.ChainSequence, RecordID: r.ID, Reason: err.Error()}
		} else if err != nil {
			return damageAt(previous.sequence+1, err)
		}
		if kind, reason := e.examine(previous, &r); reason != "" {
			return &Fault{Kind: kind, Sequence: r.ChainSequence, RecordID: r.ID, Reason: reason}
		}
		previous = link{r.ChainSequence, r.RecordHash}
	}
	if previous.sequence < through {
		return &Fault{Sequence: previous.sequence + 1, Reason: fmt.Sprintf("non-contiguous chain sequence: records %d to %d are missing", previous.sequence+1, through)}
	}
	if through == e.head.sequence && previous != e.head {
		return &Fault{Sequence: previous.sequence, Reason: fmt.Sprintf("the last record is not the one written last, number %d", e.head.sequence)}
	}
	return nil
}

// examine says what is wrong with r as the successor of previous; the reason is empty if nothing is.
func (e ends) examine(previous link, r *wire.Record) (kind FaultKind, reason string) {
	follows := r.ChainSequence == previous.sequence+1
	switch {
	case previous.sequence == 0 && r.ChainSequence > 1:
		return Unanchored, fmt.Sprintf("the active segment starts at sequence %d with no archive boundary", r.ChainSequence)
	case previous == e.boundary && previous.sequence > 0 && (!follows || r.PrevHash != previous.hash):
		return AnchorMismatch, fmt.Sprintf("the active segment does not link to the archive boundary at sequence %d", previous.sequence)
	case !follows:
		return Broken, fmt.Sprintf("non-contiguous chain sequence: expected %d, found %d", previous.sequence+1, r.ChainSequence)
	case r.PrevHash != previous.hash:
		return Broken, fmt.Sprintf("prev_hash mismatch: expected %q, found %q", previous.hash, r.PrevHash)
	}
	if err := validate(r); err != nil {
		return Broken, err.Error()
	}
	if computed := hashOf(r); computed != r.RecordHash {
		return Broken, fmt.Sprintf("record_hash mismatch: computed %q, stored %q", computed, r.RecordHash)
	}
	return Broken, ""
}

// Gap is a run of missing records between two that exist.
type Gap struct{ Before, After int64 }

// Gaps lists the first few gaps in the sequence numbers.
func (s *Store) Gaps(ctx context.Context, limit int) ([]Gap, error) {
	return database.Collect(database.Rows(ctx, s.readers, func(rows *sql.Rows) (g Gap, err error) {
		err = rows.Scan(&g.Before, &g.After)
		return g, err
	}, `SELECT earlier, later FROM (
		SELECT lag(chain_sequence) OVER (ORDER BY chain_sequence) AS earlier, chain_sequence AS later FROM audit_log
	) WHERE later > earlier + 1 LIMIT ?`, limit))
}
