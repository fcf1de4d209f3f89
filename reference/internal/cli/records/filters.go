package records

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/wire"
)

// anyOutcome narrows nothing. It is for asking for the CSV layout that has outcomes.
const anyOutcome = "any"

// filters are the flags by which `log` and `audit export` pick records.
type filters struct {
	session, outcome string
	since            moment
	all              bool
}

func (f *filters) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.session, "session", "", "only the session with this `ID`, an id that starts so, or this project name")
	cmd.Flags().Var(&f.since, "since", "only records since "+momentHelp)
	cmd.Flags().StringVar(&f.outcome, "outcome", "", "only calls with this `OUTCOME`: "+strings.Join(wire.Labels(), ", ")+" or "+anyOutcome)
	cmd.Flags().BoolVar(&f.all, "all", false, "list routine activity too")
}

func (f *filters) selector() (audit.Selector, error) {
	sel := audit.Selector{Session: strings.TrimSpace(f.session), Since: f.since.Time, Outcome: strings.ToLower(strings.TrimSpace(f.outcome))}
	if f.all {
		sel.Include = audit.WithActivity
	}
	if sel.Outcome == anyOutcome {
		sel.Outcome = ""
	} else if sel.Outcome != "" && !slices.Contains(wire.Labels(), sel.Outcome) {
		return sel, app.UsageError("unknown outcome " + strconv.Quote(f.outcome) + ": use " + strings.Join(wire.Labels(), ", ") + " or " + anyOutcome)
	}
	return sel, nil
}

const momentHelp = "`WHEN`: 90m, 12h, 7d, today, yesterday, 2026-08-24, '2026-08-24 21:30' or RFC 3339"

// moment is a flag's time: so long ago, or a date. A date with no zone is local.
type moment struct{ time.Time }

func (m *moment) Type() string { return "time" }

func (m *moment) String() string { return "" }

func (m *moment) Set(text string) error {
	text, now := strings.ToLower(strings.TrimSpace(text)), time.Now()
	if back := slices.Index([]string{"today", "yesterday"}, text); back >= 0 {
		m.Time = time.Date(now.Year(), now.Month(), now.Day()-back, 0, 0, 0, 0, time.Local)
		return nil
	}
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		m.Time = now.Add(-time.Duration(min(days*24, math.MaxInt64/uint64(time.Hour))) * time.Hour)
		return nil
	}
	if ago, err := time.ParseDuration(text); err == nil && ago >= 0 {
		m.Time = now.Add(-ago)
		return nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, strings.Replace(strings.ToUpper(text), " ", "T", 1), time.Local); err == nil {
			m.Time = at
			return nil
		}
	}
	return errors.New("it must be like " + strings.TrimPrefix(momentHelp, "`WHEN`: "))
}
