package audit

import (
	"context"
	"database/sql"
	"net/http"
	"sync"
	"time"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/scoring"
)

// hourOfCalls counts an hour's scored calls by what became of them.
type hourOfCalls struct {
	Start   time.Time `json:"start"`
	Allowed int64     `json:"allowed"` // by their score
	Passed  int64     `json:"passed"`  // queued, and then allowed
	Denied  int64     `json:"denied"`  // by their score, or after they were queued
	Queued  int64     `json:"queued"`  // whatever came of it
}

// corrections turn the tally of decisions into outcomes. Only queued calls and events need one, and each is read once.
type corrections struct {
	mu                sync.Mutex // guards the fields below
	boundary, through int64
	hours             map[int64]hourOfCalls
}

func (c *corrections) catchUp(ctx context.Context, q database.Querier) error {
	e, err := readEnds(ctx, q)
	if err != nil {
		return err
	}
	if c.hours == nil || c.boundary != e.boundary.sequence {
		c.hours, c.boundary, c.through = map[int64]hourOfCalls{}, e.boundary.sequence, 0
	}
	for _, condition := range []string{isQueued + " AND chain_sequence > ?", isEvent + " AND +chain_sequence > ? AND proxy_action = 'allow'"} {
		for r, err := range selectRecords(ctx, q, "WHERE record_type = 'full' AND "+condition, c.through) {
			if err != nil {
				c.hours = nil
				return err
			}
			h := c.hours[Hour(r.Timestamp)]
			switch outcome, known := r.Outcome(); {
			case r.ProxyAction == scoring.Allow:
				h.Allowed--
			case known && outcome.Allowed():
				h.Passed++
			case known:
				h.Denied++
			}
			c.hours[Hour(r.Timestamp)] = h
		}
	}
	c.through = e.head.sequence
	return nil
}

// outcomes serves the active ones among the last so many hours, the present one included.
func (h handlers) outcomes(w http.ResponseWriter, r *http.Request) error {
	const day, longest = 24, 100 * 366 * 24
	span, ok := api.QueryCount(w, r, "hours", day)
	if !ok {
		return nil
	}
	ctx, now, c := r.Context(), Hour(time.Now()), h.corrections
	c.mu.Lock()
	defer c.mu.Unlock()
	var hours []hourOfCalls
	err := h.Log.Snapshot(ctx, func(q database.Querier) (err error) {
		if err := c.catchUp(ctx, q); err != nil {
			return err
		}
		hours, err = database.Collect(database.Rows(ctx, q, func(rows *sql.Rows) (hourOfCalls, error) {
			var number, allowed, queued, denied int64
			err := rows.Scan(&number, &allowed, &queued, &denied)
			fix := c.hours[number]
			return hourOfCalls{database.Time(number * int64(time.Hour)), allowed + fix.Allowed, fix.Passed, denied + fix.Denied, queued}, err
		}, `SELECT hour, sum(records * (proxy_action = 'allow')), sum(records * (proxy_action = 'queue')), sum(records * (proxy_action = 'deny'))
			FROM audit_tally WHERE record_type = 'full' AND hour > ? AND hour <= ? GROUP BY hour ORDER BY hour`, now-int64(min(span, longest)), now))
		return err
	})
	if err == nil {
		api.JSON(w, http.StatusOK, map[string][]hourOfCalls{"hours": hours})
	}
	return err
}
