package database

import (
	"context"
	"database/sql"
	"errors"
	"iter"
	"math"
	"time"
)

// Querier is a database or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// Rows runs a query and yields what scan makes of each row, one at a time. An error is the last thing yielded.
func Rows[T any](ctx context.Context, q Querier, scan func(*sql.Rows) (T, error), query string, args ...any) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		rows, err := q.QueryContext(ctx, query, args...)
		if err != nil {
			yield(none, err)
			return
		}
		defer rows.Close()
		for rows.Next() {
			value, err := scan(rows)
			if err != nil && ctx.Err() != nil {
				err = ctx.Err() // a cancelled scan fails just as that of a damaged row does
			}
			if !yield(value, err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(none, err)
		}
	}
}

// Collect gathers a sequence. The slice is never nil, so that it encodes as a JSON array.
func Collect[T any](values iter.Seq2[T, error]) ([]T, error) {
	all := []T{}
	for value, err := range values {
		if err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, nil
}

// Transact runs work in a transaction, which commits only if work succeeds.
func Transact(db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // a no-op after Commit; otherwise work's error is the one to report
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Instants are stored as nanoseconds since 1970, which reach this far.
var (
	earliest = time.Unix(0, 0)
	latest   = time.Unix(0, math.MaxInt64)
)

// CheckTime refuses an instant that cannot be stored exactly.
func CheckTime(t time.Time) error {
	if t.Before(earliest) || t.After(latest) {
		return errors.New("must be a time between 1970 and 2262")
	}
	return nil
}

// Nanos gives the stored form of an instant to compare against, clamped to the range that can be stored.
func Nanos(t time.Time) int64 {
	switch {
	case t.Before(earliest):
		return 0
	case t.After(latest):
		return math.MaxInt64
	}
	return t.UnixNano()
}

// Time is the inverse of Nanos.
func Time(nanos int64) time.Time { return time.Unix(0, nanos).UTC() }

// Scan is rows.Scan for `SELECT *`: it leaves alone the last of into, if the file has yet to get their columns.
func Scan(rows *sql.Rows, into ...any) error {
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	return rows.Scan(into[:min(len(columns), len(into))]...)
}
