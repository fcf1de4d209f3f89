package audit

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"time"

	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/wire"
)

// Names inside the audit directory.
const (
	databaseName = "audit.db"
	lockName     = "writer.lock"
	archiveDir   = "cold"
)

// A field that queries use has a column; the others are packed into details. Nothing is stored twice, so whatever
// a query can see is covered by the hash. audit_tally counts rows by hour, since counting a large table is slow.
var format = database.Format{
	ApplicationID: 0x67726661, // "grfa"
	Schema: `
CREATE TABLE audit_log (
	chain_sequence    INTEGER PRIMARY KEY,
	id                TEXT NOT NULL UNIQUE,
	timestamp         INTEGER NOT NULL,
	session_id        TEXT NOT NULL,
	plugin_id         TEXT NOT NULL,
	record_type       TEXT NOT NULL,
	proxy_action      TEXT NOT NULL,
	task_context      TEXT,
	tool_call_type    TEXT NOT NULL,
	arguments_summary TEXT NOT NULL,
	prev_hash         TEXT NOT NULL,
	record_hash       TEXT NOT NULL,
	details           BLOB NOT NULL
);
CREATE INDEX audit_by_time ON audit_log (timestamp, chain_sequence, record_type, proxy_action);
CREATE INDEX audit_by_session ON audit_log (session_id);
CREATE TABLE audit_tally (
	hour INTEGER, record_type TEXT, proxy_action TEXT, records INTEGER NOT NULL,
	PRIMARY KEY (hour, record_type, proxy_action)
) WITHOUT ROWID;
CREATE TABLE audit_chain (
	head_sequence INTEGER NOT NULL, head_hash TEXT NOT NULL,
	boundary_sequence INTEGER NOT NULL, boundary_hash TEXT NOT NULL,
	suspect_sequence INTEGER NOT NULL
);
INSERT INTO audit_chain VALUES (0, '', 0, '', 0)`,
	Upgrades: []string{`
CREATE INDEX audit_events ON audit_log (tool_call_type, session_id, timestamp) WHERE ` + isEvent + `;
CREATE INDEX audit_queued ON audit_log (chain_sequence) WHERE ` + isQueued + `;
CREATE TABLE audit_dropped (first_sequence INTEGER NOT NULL, last_sequence INTEGER NOT NULL)`},
}

// The few records that have an index of their own. SQLite uses one only for a query that repeats its condition.
const (
	isEvent  = "tool_call_type IN ('" + wire.SessionStart + "', '" + wire.SessionEnd + "', '" + wire.Gap + "')"
	isQueued = "proxy_action = 'queue'"
)

const columns = `chain_sequence, id, timestamp, session_id, plugin_id, record_type, proxy_action, task_context,
	tool_call_type, arguments_summary, prev_hash, record_hash, details`

// errUnreadable marks a row that no longer decodes.
var errUnreadable = errors.New("unreadable record")

func scanRecord(rows *sql.Rows) (wire.Record, error) {
	var (
		r     wire.Record
		nanos int64
		rest  sql.RawBytes
	)
	err := rows.Scan(&r.ChainSequence, &r.ID, &nanos, &r.SessionID, &r.PluginID, &r.RecordType, &r.ProxyAction,
		&r.TaskContext, &r.ToolCallType, &r.ArgumentsSummary, &r.PrevHash, &r.RecordHash, &rest)
	if err == nil {
		err = unpackDetails(&r, rest)
	}
	if err != nil {
		return r, fmt.Errorf("%w: %w", errUnreadable, err)
	}
	r.Timestamp = database.Time(nanos)
	return r, nil
}

func selectRecords(ctx context.Context, q database.Querier, clauses string, args ...any) iter.Seq2[wire.Record, error] {
	return database.Rows(ctx, q, scanRecord, "SELECT "+columns+" FROM audit_log "+clauses, args...)
}

// link names a place in the chain. Its zero value precedes the first record.
type link struct {
	sequence int64
	hash     string
}

// ends is what the database says of its own chain. The rows lie after the boundary, up to the head.
type ends struct {
	head     link
	boundary link  // the last record that retention removed
	suspect  int64 // where a full verification last failed, or 0
}

func readEnds(ctx context.Context, q database.Querier) (e ends, err error) {
	err = q.QueryRowContext(ctx, "SELECT head_sequence, head_hash, boundary_sequence, boundary_hash, suspect_sequence FROM audit_chain").
		Scan(&e.head.sequence, &e.head.hash, &e.boundary.sequence, &e.boundary.hash, &e.suspect)
	return e, err
}

// Hour numbers the hours since 1970.
func Hour(t time.Time) int64 { return database.Nanos(t) / int64(time.Hour) }
