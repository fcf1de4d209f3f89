package audit

import (
	"cmp"
	"context"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/wire"
)

// Selector picks records by their place in the chain and their content. Zero fields do not narrow it.
type Selector struct {
	Include Include
	Action  scoring.Action
	Outcome string // a label, as for wire.Record.HasOutcome
	Session string // a session's UUID, the start of that, or its name
	Text    string // words, each part of the call, its arguments, its caller or its session, in any ASCII case
	Since   time.Time
	After   int64 // only sequence numbers above this
	Before  int64 // only sequence numbers below this
}

var startOfID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-fA-F]{4}[-0-9a-fA-F]{0,31}$`) })

func (sel Selector) clauses() (string, []any) {
	where, args := "WHERE "+sel.Include.condition(), []any{}
	and := func(condition string, values ...any) { where, args = where+" AND "+condition, append(args, values...) }
	if sel.After > 0 || sel.Before > 0 {
		and("chain_sequence > ? AND chain_sequence <= ?", sel.After, int64(min(uint64(sel.Before)-1, math.MaxInt64)))
	}
	if sel.Action != "" {
		and("proxy_action = ?", string(sel.Action))
	}
	if sel.Outcome != "" && sel.Outcome != wire.LabelAllowed {
		and("proxy_action != 'allow'")
	}
	if !sel.Since.IsZero() {
		and("timestamp >= ?", database.Nanos(sel.Since))
	}
	if id, err := uuid.Parse(sel.Session); err == nil {
		and("session_id = ?", id)
	} else if startOfID().MatchString(sel.Session) {
		and("(session_id LIKE ? OR task_context = ?)", sel.Session+"%", sel.Session)
	} else if sel.Session != "" {
		and("task_context = ?", sel.Session)
	}
	const maxWords = 32
	words := strings.Fields(sel.Text)
	for _, word := range words[:min(len(words), maxWords)] {
		and(`(record_type = 'activity' OR concat_ws(' ', tool_call_type, arguments_summary, plugin_id, session_id, task_context, id) LIKE ? ESCAPE '\')`,
			"%"+strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`).Replace(word)+"%")
	}
	return where, args
}

// needsDetails reports whether clauses leaves some of the choice to picks. SQL cannot read a record's details.
func (sel Selector) needsDetails() bool {
	return sel.Outcome != "" || sel.Text != "" && sel.Include == WithActivity
}

func (sel Selector) picks(r *wire.Record) bool {
	if r.RecordType == wire.Activity && r.ExecutionResult != nil {
		text := strings.ToLower(*r.ExecutionResult + r.PluginID + " " + r.SessionID.String() + " " + *cmp.Or(r.TaskContext, new("")))
		if slices.ContainsFunc(strings.Fields(strings.ToLower(sel.Text)), func(word string) bool { return !strings.Contains(text, word) }) {
			return false
		}
	}
	return sel.Outcome == "" || r.HasOutcome(sel.Outcome)
}

// page yields at most limit of the records that the selector picks, after skipping offset of them.
func (s *Store) page(ctx context.Context, sel Selector, order string, limit, offset int) iter.Seq2[wire.Record, error] {
	where, args := sel.clauses()
	if !sel.needsDetails() {
		return selectRecords(ctx, s.readers, where+order+" LIMIT ? OFFSET ?", append(args, limit, offset)...)
	}
	return func(yield func(wire.Record, error) bool) {
		seen := 0
		for r, err := range selectRecords(ctx, s.readers, where+order, args...) {
			if err == nil && !sel.picks(&r) {
				continue
			}
			if seen++; seen-offset > limit || (err != nil || seen > offset) && !yield(r, err) {
				return
			}
		}
	}
}

// Newest yields a page of records, the latest timestamp first.
func (s *Store) Newest(ctx context.Context, sel Selector, limit, offset int) iter.Seq2[wire.Record, error] {
	return s.page(ctx, sel, newestFirst, limit, offset)
}

// First returns the earliest limit records that the selector picks, in the order of the chain.
func (s *Store) First(ctx context.Context, sel Selector, limit int) ([]wire.Record, error) {
	return database.Collect(s.page(ctx, sel, " ORDER BY chain_sequence", limit, 0))
}

// Last returns the latest limit records that the selector picks, in the order of the chain.
func (s *Store) Last(ctx context.Context, sel Selector, limit int) ([]wire.Record, error) {
	records, err := database.Collect(s.page(ctx, sel, " ORDER BY chain_sequence DESC", limit, 0))
	slices.Reverse(records)
	return records, err
}

// Matches counts the records that the selector picks.
func (s *Store) Matches(ctx context.Context, sel Selector) (n int64, err error) {
	if sel == (Selector{Include: sel.Include}) {
		counts, err := s.Count(ctx, sel.Include, time.Time{})
		return counts.Total, err
	}
	if where, args := sel.clauses(); !sel.needsDetails() {
		err = s.readers.QueryRowContext(ctx, "SELECT count(*) FROM audit_log "+where, args...).Scan(&n)
		return n, err
	}
	for _, err = range s.page(ctx, sel, "", math.MaxInt, 0) {
		n++
	}
	return n, err
}

// Events returns the latest limit records of a session's start, its end or a gap, the latest first.
func (s *Store) Events(ctx context.Context, event string, sel Selector, limit int) ([]wire.Record, error) {
	where, args := sel.clauses()
	// The plus signs keep SQLite from walking the index of all times.
	return database.Collect(selectRecords(ctx, s.readers, strings.Replace(where, "timestamp", "+timestamp", 1)+" AND "+isEvent+
		" AND tool_call_type = ? ORDER BY +timestamp DESC, chain_sequence DESC LIMIT ?", append(args, event, limit)...))
}
