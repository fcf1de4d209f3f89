// Package digest owns the review queue: calls that scored between the thresholds and wait for a person's answer.
package digest

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/plumbing/beacon"
	"grith-conformance/reference/internal/wire"
)

// Errors on which callers branch.
var (
	ErrInvalid  = errors.New("invalid digest item")
	ErrNotFound = errors.New("digest item not found")
)

const databaseName = "digest.db"

var format = database.Format{
	ApplicationID: 0x67726664, // "grfd"
	Schema: `
CREATE TABLE digest_queue (
	id                 TEXT PRIMARY KEY,
	created_at         INTEGER NOT NULL,
	session_id         TEXT NOT NULL,
	tool_call_type     TEXT NOT NULL,
	arguments_summary  TEXT NOT NULL,
	decision_reason    TEXT NOT NULL,
	composite_score    REAL NOT NULL,
	filter_breakdown   TEXT NOT NULL,
	task_context       TEXT,
	plugin_id          TEXT NOT NULL,
	status             TEXT NOT NULL,
	informational_only INTEGER NOT NULL,
	reviewed_at        INTEGER,
	review_action      TEXT,
	reviewer_notes     TEXT,
	escalated_at       INTEGER,
	escalated_by       TEXT
);
CREATE INDEX digest_by_status ON digest_queue (status, composite_score)`,
	Upgrades: []string{"ALTER TABLE digest_queue ADD COLUMN own TEXT NOT NULL DEFAULT '{}'"},
}

const (
	isOpen       = "status IN ('pending', 'escalated')"
	highestFirst = " ORDER BY composite_score DESC, created_at, rowid LIMIT ? OFFSET ?"
)

// Queue is the review queue in one directory. Any number of goroutines and processes may use it at once: each change
// of state is one conditional statement, so an item is decided once.
type Queue struct {
	db       *sql.DB
	changed  beacon.Beacon
	stopping atomic.Bool
}

// Path is the database file of the queue in dir.
func Path(dir string) string { return filepath.Join(dir, databaseName) }

// Open opens the queue in dir, creating it if need be.
func Open(dir string) (*Queue, error) {
	return newQueue(format.OpenWriter(Path(dir)))
}

// OpenReadOnly opens the queue in dir for listing. A missing queue reads as empty.
func OpenReadOnly(dir string) (*Queue, error) {
	return newQueue(format.OpenReader(Path(dir)))
}

func newQueue(db *sql.DB, err error) (*Queue, error) {
	if err != nil {
		return nil, err
	}
	return &Queue{db: db}, nil
}

// Close releases the database.
func (q *Queue) Close() error { return q.db.Close() }

// Add queues an item, without whatever it says of a review, and returns it as stored.
func (q *Queue) Add(item wire.Item) (wire.Item, error) {
	if err := database.CheckTime(item.CreatedAt); err != nil {
		return wire.Item{}, fmt.Errorf("%w: created_at %w", ErrInvalid, err)
	}
	if err := validate(item.Status); err != nil {
		return wire.Item{}, err
	}
	if item.InformationalOnly && item.Call != nil { // it takes the place of its twin
		err := q.db.QueryRow(`DELETE FROM digest_queue WHERE status = 'pending' AND informational_only
			AND (plugin_id, tool_call_type, arguments_summary) = (?, ?, ?) RETURNING coalesce(own ->> 'repeats', 0) + 1`,
			item.PluginID, item.ToolCallType, item.ArgumentsSummary).Scan(&item.Repeats)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return wire.Item{}, err
		}
	}
	breakdown, breakdownErr := json.Marshal(append([]wire.FilterScore{}, item.FilterBreakdown...))
	own, ownErr := json.Marshal(item.ItemAdditions)
	if err := errors.Join(breakdownErr, ownErr); err != nil {
		return wire.Item{}, err
	}
	return q.one("INSERT INTO digest_queue VALUES (?,?,?,?,?,?,?,?,?,?,?,?,NULL,NULL,NULL,NULL,NULL,?) RETURNING *",
		item.ID, item.CreatedAt.UnixNano(), item.SessionID, item.ToolCallType, item.ArgumentsSummary, item.DecisionReason,
		item.CompositeScore, string(breakdown), item.TaskContext, item.PluginID, item.Status, item.InformationalOnly, string(own))
}

func validate(s wire.Status) error {
	if !slices.Contains([]wire.Status{wire.Pending, wire.Approved, wire.Denied, wire.Expired, wire.Escalated}, s) {
		return fmt.Errorf("%w: status %q is not pending, approved, denied, expired or escalated", ErrInvalid, s)
	}
	return nil
}

// Get returns one item, or ErrNotFound.
func (q *Queue) Get(id uuid.UUID) (wire.Item, error) {
	return q.one("SELECT * FROM digest_queue WHERE id = ?", id)
}

// Await returns an item once it is answered, or as it stands when ctx ends.
func (q *Queue) Await(ctx context.Context, id uuid.UUID) (wire.Item, error) {
	for {
		changed := q.changed.Next()
		item, err := q.Get(id)
		if err != nil || !item.Status.Open() || q.stopping.Load() {
			return item, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return item, nil
		}
	}
}

// StopWaiting has Await return at once from now on.
func (q *Queue) StopWaiting() {
	q.stopping.Store(true)
	q.changed.Flash()
}

// Decide answers an open item. The first answer stands: any later one gets ErrWrongState.
func (q *Queue) Decide(id uuid.UUID, answer wire.Answer) (wire.Item, error) {
	if err := validate(answer.Status); err != nil {
		return wire.Item{}, err
	}
	return q.change(id, "own = json_set(own, '$.reviewed_by', ?), status = ?, reviewed_at = ?, review_action = ?, reviewer_notes = ?", isOpen,
		answer.By, answer.Status, time.Now().UnixNano(), answer.Action, answer.Notes)
}

// Escalate flags a pending item for someone else. It stays open.
func (q *Queue) Escalate(id uuid.UUID, by string, notes *string) (wire.Item, error) {
	return q.change(id, "status = 'escalated', escalated_at = ?, escalated_by = ?, reviewer_notes = ?", "status = 'pending'",
		time.Now().UnixNano(), by, notes)
}

func (q *Queue) change(id uuid.UUID, assignments, condition string, args ...any) (wire.Item, error) {
	defer q.changed.Flash()
	item, err := q.one("UPDATE digest_queue SET "+assignments+" WHERE "+condition+" AND id = ? RETURNING *", append(args, id)...)
	if !errors.Is(err, ErrNotFound) {
		return item, err
	}
	if item, err = q.Get(id); err != nil {
		return item, err
	}
	return wire.Item{}, fmt.Errorf("%w: it is already %s", wire.ErrWrongState, item.Status)
}

// Expire closes the pending items created before the cutoff, and counts them.
func (q *Queue) Expire(cutoff time.Time) (int64, error) {
	return q.count("UPDATE digest_queue SET status = 'expired' WHERE status = 'pending' AND created_at < ?", database.Nanos(cutoff))
}

// Clear closes every open item without approving any, and counts them.
func (q *Queue) Clear() (int64, error) {
	return q.count("UPDATE digest_queue SET status = 'expired', review_action = ?, reviewed_at = ? WHERE "+isOpen,
		wire.ActionClear, time.Now().UnixNano())
}

// Forget deletes the items created before the cutoff for which nothing waits, and counts them.
func (q *Queue) Forget(cutoff time.Time) (int64, error) {
	return q.count("DELETE FROM digest_queue WHERE created_at < ? AND (informational_only OR NOT "+isOpen+")", database.Nanos(cutoff))
}

// Counts says how many items are open, informational ones included.
type Counts struct{ Pending, Escalated int }

// Counts counts the open items.
func (q *Queue) Counts() (c Counts, err error) {
	err = q.db.QueryRow("SELECT count(*) FILTER (WHERE status = 'pending'), count(*) FILTER (WHERE status = 'escalated') FROM digest_queue WHERE "+isOpen).
		Scan(&c.Pending, &c.Escalated)
	return c, err
}

// Selection names a set of items to list.
type Selection string

// The selections.
const (
	AllOpen     Selection = isOpen
	OnlyPending Selection = "status = 'pending'"
	Actionable  Selection = isOpen + " AND NOT informational_only"
)

// List returns a page of items, highest score first and then oldest first. A negative limit means all.
func (q *Queue) List(selection Selection, limit, offset int) ([]wire.Item, error) {
	return q.all("SELECT * FROM digest_queue WHERE "+string(selection)+highestFirst, limit, offset)
}

func (q *Queue) count(statement string, args ...any) (int64, error) {
	defer q.changed.Flash()
	result, err := q.db.Exec(statement, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (q *Queue) all(query string, args ...any) ([]wire.Item, error) {
	return database.Collect(database.Rows(context.Background(), q.db, scanItem, query, args...))
}

func (q *Queue) one(query string, args ...any) (wire.Item, error) {
	items, err := q.all(query, args...)
	if err != nil {
		return wire.Item{}, err
	}
	if len(items) == 0 {
		return wire.Item{}, ErrNotFound
	}
	return items[0], nil
}

func scanItem(rows *sql.Rows) (wire.Item, error) {
	var (
		item                wire.Item
		created             int64
		reviewed, escalated *int64
		breakdown           sql.RawBytes
		own                 = "{}"
	)
	if err := database.Scan(rows, &item.ID, &created, &item.SessionID, &item.ToolCallType, &item.ArgumentsSummary,
		&item.DecisionReason, &item.CompositeScore, &breakdown, &item.TaskContext, &item.PluginID, &item.Status,
		&item.InformationalOnly, &reviewed, &item.ReviewAction, &item.ReviewerNotes, &escalated, &item.EscalatedBy, &own); err != nil {
		return item, err
	}
	item.CreatedAt, item.ReviewedAt, item.EscalatedAt = database.Time(created), optionalTime(reviewed), optionalTime(escalated)
	item.Severity = wire.SeverityOf(item.CompositeScore)
	err := errors.Join(json.Unmarshal(breakdown, &item.FilterBreakdown), json.Unmarshal([]byte(own), &item.ItemAdditions))
	return item, err
}

func optionalTime(nanos *int64) *time.Time {
	if nanos == nil {
		return nil
	}
	return new(database.Time(*nanos))
}
