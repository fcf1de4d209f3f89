package story

import (
	"context"
	"database/sql"
	"errors"
	"iter"
	"time"

	"grith-conformance/reference/internal/daemon/database"
)

// bufferBytes bounds the lines that are merged in memory before they go to the database.
const bufferBytes = 1 << 20

// tally counts repeats among any number of facts, and keeps the order of their first occurrence. It uses a temporary
// database, which SQLite moves to the disk as it grows, so memory stays flat.
type tally struct {
	db  *sql.DB
	err error // the first

	buffer map[entry]*Line
	order  []entry
	bytes  int
}

type entry struct {
	section Section
	Fact
}

func newTally() (*tally, error) {
	db, err := database.Temporary(`CREATE TABLE lines (section, what, subject, answer, answered_by, reason, first, times, UNIQUE (section, subject, what, answer, answered_by, reason))`)
	return &tally{db: db, buffer: map[entry]*Line{}}, err
}

// Close removes the temporary database.
func (t *tally) Close() error { return t.db.Close() }

func (t *tally) add(section Section, fact Fact, at time.Time) {
	const overhead = 256
	key := entry{section, fact}
	if t.buffer[key] == nil {
		t.buffer[key], t.order = &Line{First: at}, append(t.order, key)
		t.bytes += overhead + len(fact.Subject) + len(fact.Reason)
	}
	if t.buffer[key].Times++; t.bytes > bufferBytes {
		t.flush()
	}
}

func (t *tally) flush() {
	t.err = errors.Join(t.err, database.Transact(t.db, func(tx *sql.Tx) error {
		insert, err := tx.Prepare("INSERT INTO lines VALUES (?,?,?,?,?,?,?,?) ON CONFLICT DO UPDATE SET times = times + excluded.times")
		if err != nil {
			return err
		}
		defer insert.Close()
		for _, e := range t.order {
			line := t.buffer[e]
			if _, err := insert.Exec(string(e.section), e.What, e.Subject, e.Answer, e.By, e.Reason, line.First.UnixNano(), line.Times); err != nil {
				return err
			}
		}
		return nil
	}))
	clear(t.buffer)
	t.order, t.bytes = t.order[:0], 0
}

// Lines yields at most limit lines of a section, or all for a negative limit.
func (t *tally) Lines(ctx context.Context, section Section, limit int) iter.Seq2[Line, error] {
	return database.Rows(ctx, t.db, func(rows *sql.Rows) (l Line, err error) {
		var first int64
		err = rows.Scan(&l.What, &l.Subject, &l.Answer, &l.By, &l.Reason, &first, &l.Times)
		l.First = database.Time(first)
		return l, err
	}, "SELECT what, subject, answer, answered_by, reason, first, times FROM lines NOT INDEXED WHERE section = ? ORDER BY rowid LIMIT ?", string(section), limit)
}

// Totals counts the lines of each section.
func (t *tally) Totals(ctx context.Context) (map[Section]int, error) {
	totals := map[Section]int{}
	for _, section := range Sections() {
		var n int
		if err := t.db.QueryRowContext(ctx, "SELECT count(*) FROM lines WHERE section = ?", string(section)).Scan(&n); err != nil {
			return nil, err
		}
		totals[section] = n
	}
	return totals, nil
}
