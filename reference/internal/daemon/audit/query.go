package audit

import (
	"context"
	"database/sql"
	"errors"
	"iter"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/wire"
)

// ErrNotFound is returned for an id that no record has.
var ErrNotFound = errors.New("audit record not found")

// Include says whether a query covers compact records.
type Include string

// The choices, as the API spells them. Records of activity are ours, so grith's "all" leaves them out.
const (
	FullOnly     Include = "full"
	Everything   Include = "all"
	WithActivity Include = "activity"
)

func (i Include) condition() string {
	switch i {
	case Everything:
		return "record_type != 'activity'"
	case WithActivity:
		return "true"
	}
	return "record_type = 'full'"
}

const newestFirst = " ORDER BY timestamp DESC, chain_sequence DESC"

// OfSession yields the records of a session, in the order of the chain.
func (s *Store) OfSession(ctx context.Context, include Include, session uuid.UUID) iter.Seq2[wire.Record, error] {
	return selectRecords(ctx, s.readers, "WHERE session_id = ? AND "+include.condition()+" ORDER BY chain_sequence", session)
}

// Get returns one record, or ErrNotFound.
func (s *Store) Get(ctx context.Context, id uuid.UUID) (wire.Record, error) {
	for record, err := range selectRecords(ctx, s.readers, "WHERE id = ?", id) {
		return record, err
	}
	return wire.Record{}, ErrNotFound
}

// Counts are records by decision.
type Counts struct {
	Total int64 `json:"total"`
	Allow int64 `json:"allow"`
	Queue int64 `json:"queue"`
	Deny  int64 `json:"deny"`
}

// Add counts n more records.
func (c *Counts) Add(action scoring.Action, n int64) {
	c.Total += n
	switch action {
	case scoring.Allow:
		c.Allow += n
	case scoring.Queue:
		c.Queue += n
	case scoring.Deny:
		c.Deny += n
	}
}

// Count counts the records stamped at or after since. It reads rows for only the first hour; the tally has the rest.
func (s *Store) Count(ctx context.Context, include Include, since time.Time) (Counts, error) {
	var counts Counts
	hour := Hour(since)
	_, err := database.Collect(database.Rows(ctx, s.readers, func(rows *sql.Rows) (action scoring.Action, err error) {
		var n int64
		err = rows.Scan(&action, &n)
		counts.Add(action, n)
		return action, err
	}, `SELECT proxy_action, sum(records) FROM audit_tally WHERE hour > ? AND `+include.condition()+` GROUP BY 1 UNION ALL
		SELECT proxy_action, count(*) FROM audit_log WHERE timestamp >= ? AND timestamp < ? AND `+include.condition()+` GROUP BY 1`,
		hour, database.Nanos(since), (hour+1)*int64(time.Hour)))
	return counts, err
}

// Extent says which records the database holds: those numbered above boundary, up to head.
func (s *Store) Extent(ctx context.Context) (boundary, head int64, err error) {
	e, err := readEnds(ctx, s.readers)
	return e.boundary.sequence, e.head.sequence, err
}

// Outline is the little of a record that analytics needs, which is much quicker to read than the whole.
type Outline struct {
	Sequence  int64
	Timestamp time.Time
	SessionID uuid.UUID
	Type      wire.RecordType
	Action    scoring.Action
	CallKind  string
}

// OutlineOf returns the record's outline.
func OutlineOf(r *wire.Record) Outline {
	return Outline{r.ChainSequence, r.Timestamp, r.SessionID, r.RecordType, r.ProxyAction, r.CallKind()}
}

// Outlines returns the first limit records numbered above after, as the transaction or snapshot q sees them.
func Outlines(ctx context.Context, q database.Querier, after int64, limit int) ([]Outline, error) {
	return database.Collect(database.Rows(ctx, q, func(rows *sql.Rows) (Outline, error) {
		var (
			r     wire.Record
			nanos int64
		)
		err := rows.Scan(&r.ChainSequence, &nanos, &r.SessionID, &r.RecordType, &r.ProxyAction, &r.ToolCallType)
		r.Timestamp = database.Time(nanos)
		return OutlineOf(&r), err
	}, `SELECT chain_sequence, timestamp, session_id, record_type, proxy_action, tool_call_type FROM audit_log
		WHERE chain_sequence > ? ORDER BY chain_sequence LIMIT ?`, after, limit))
}

// Backlog describes the records numbered above after: on how many UTC days they fall, and the latest timestamp.
func Backlog(ctx context.Context, q database.Querier, after int64) (days int, latest time.Time, err error) {
	var nanos int64
	err = q.QueryRowContext(ctx, "SELECT count(DISTINCT timestamp / ?), coalesce(max(timestamp), 0) FROM audit_log NOT INDEXED WHERE chain_sequence > ?",
		int64(24*time.Hour), after).Scan(&days, &nanos)
	return days, database.Time(nanos), err
}
