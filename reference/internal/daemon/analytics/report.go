package analytics

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/scoring"
)

const (
	protocolVersion = 2
	reportDays      = 7
)

// report is the body of /api/analytics/v2/free.
type report struct {
	ProtocolVersion int    `json:"protocol_version"`
	SchemaVersion   int    `json:"schema_version"`
	Access          string `json:"access"`
	Window          struct {
		StartDay          string `json:"start_day"`
		EndDay            string `json:"end_day"`
		CurrentDayPartial bool   `json:"current_day_partial"`
	} `json:"window"`
	Decisions struct {
		audit.Counts
		AllowRate int64 `json:"allow_rate_ppm"`
		QueueRate int64 `json:"queue_rate_ppm"`
		DenyRate  int64 `json:"deny_rate_ppm"`
	} `json:"decisions"`
	ChainHealth    string  `json:"chain_health"`
	LatestRecordAt instant `json:"latest_audit_record_at"`
	Recent         []event `json:"recent_queue_and_deny"`
	Freshness      struct {
		ThroughAt       instant `json:"materialized_through_at"`
		ThroughSequence int64   `json:"materialized_through_sequence"`
		DirtyDays       int     `json:"dirty_day_count"`
		Rebuilding      bool    `json:"rebuilding"` // never: a rebuild needs the daemon stopped
		Gaps            int64   `json:"gap_count"`
	} `json:"freshness"`
	ProAvailable bool `json:"pro_available"`
}

type event struct {
	Sequence   int64          `json:"chain_sequence"`
	OccurredAt instant        `json:"occurred_at"`
	SessionID  uuid.UUID      `json:"session_id"`
	Decision   scoring.Action `json:"decision"`
	CallType   string         `json:"call_type"`
}

// instant is nanoseconds since 1970, shown with exactly six fractional digits. Zero is null.
type instant int64

func (i instant) MarshalJSON() ([]byte, error) {
	if i == 0 {
		return []byte("null"), nil
	}
	return json.Marshal(database.Time(int64(i)).Format("2006-01-02T15:04:05.000000Z"))
}

// hour is the decisions of one hour.
type hour struct {
	Start time.Time `json:"start"`
	audit.Counts
}

// report sums up the seven UTC days that end with the one of now.
func (p Projection) report(ctx context.Context, now time.Time) (report, error) {
	end := now.UTC().Truncate(24*time.Hour).AddDate(0, 0, 1)
	start := end.AddDate(0, 0, -reportDays)
	r := report{ProtocolVersion: protocolVersion, SchemaVersion: schemaVersion, Access: "free", Recent: []event{}}
	r.Window.StartDay, r.Window.EndDay, r.Window.CurrentDayPartial = start.Format(time.DateOnly), now.UTC().Format(time.DateOnly), true
	err := p.log.Snapshot(ctx, func(q database.Querier) error { return r.fill(ctx, q, start, end) })
	if d := &r.Decisions; d.Total > 0 {
		const million = 1_000_000
		d.AllowRate, d.QueueRate, d.DenyRate = d.Allow*million/d.Total, d.Queue*million/d.Total, d.Deny*million/d.Total
	}
	switch {
	case p.log.Health().Quarantined != "":
		r.ChainHealth = "quarantined"
	case r.Freshness.Gaps > 0:
		r.ChainHealth = "gap"
	default:
		r.ChainHealth = "healthy"
	}
	return r, err
}

func (r *report) fill(ctx context.Context, q database.Querier, start, end time.Time) error {
	s, err := readState(ctx, q)
	if err != nil {
		return err
	}
	dirtyDays, latest, err := audit.Backlog(ctx, q, s.through)
	if err != nil {
		return err
	}
	r.LatestRecordAt = instant(max(s.latestAt, latest.UnixNano()))
	f := &r.Freshness
	f.ThroughAt, f.ThroughSequence, f.DirtyDays, f.Gaps = instant(s.throughAt), s.through, dirtyDays, s.through-s.folded
	if !s.made {
		return nil
	}
	hours, err := readHours(ctx, q, start, end)
	if err != nil {
		return err
	}
	for _, h := range hours {
		r.Decisions.Add(scoring.Allow, h.Allow)
		r.Decisions.Add(scoring.Queue, h.Queue)
		r.Decisions.Add(scoring.Deny, h.Deny)
	}
	r.Recent, err = database.Collect(database.Rows(ctx, q, func(rows *sql.Rows) (e event, err error) {
		err = rows.Scan(&e.Sequence, &e.OccurredAt, &e.SessionID, &e.Decision, &e.CallType)
		return e, err
	}, "SELECT * FROM analytics_events WHERE occurred_at >= ? ORDER BY occurred_at DESC, sequence DESC", start.UnixNano()))
	return err
}

// readHours returns the hours from start up to end in which anything was decided, in order.
func readHours(ctx context.Context, q database.Querier, start, end time.Time) ([]hour, error) {
	return database.Collect(database.Rows(ctx, q, func(rows *sql.Rows) (h hour, err error) {
		var number int64
		err = rows.Scan(&number, &h.Total, &h.Allow, &h.Queue, &h.Deny)
		h.Start = database.Time(number * int64(time.Hour))
		return h, err
	}, `SELECT hour, sum(calls), sum(calls * (decision = 'allow')), sum(calls * (decision = 'queue')), sum(calls * (decision = 'deny'))
		FROM analytics_hourly WHERE hour >= ? AND hour < ? GROUP BY hour ORDER BY hour`, audit.Hour(start), audit.Hour(end)))
}

// timeline returns the active hours of the last few days, which is what the dashboard draws.
func (p Projection) timeline(ctx context.Context, now time.Time, days int) ([]hour, error) {
	hours := []hour{}
	err := p.log.Snapshot(ctx, func(q database.Querier) error {
		s, err := readState(ctx, q)
		if err == nil && s.made {
			hours, err = readHours(ctx, q, now.AddDate(0, 0, -days), now.Add(time.Hour))
		}
		return err
	})
	return hours, err
}
