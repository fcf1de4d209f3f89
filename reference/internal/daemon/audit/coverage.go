package audit

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"

	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/wire"
)

// stretch is a run of records that have left the database. One that was dropped on purpose has no hashes.
type stretch struct {
	first, last        int64
	prevHash, lastHash string
}

// VerifyArchives reads every archive, and says what is wrong with them. With whole, each record that retention has
// removed must be in one, unless it was dropped on purpose.
func (s *Store) VerifyArchives(ctx context.Context, whole bool) (records int64, problems []string, err error) {
	e, endsErr := readEnds(ctx, s.readers)
	days, daysErr := s.ArchivedDays()
	stretches, err := s.dropped(ctx)
	if err := cmp.Or(endsErr, daysErr, err); err != nil {
		return 0, nil, err
	}
	for _, day := range days {
		err := s.ReadArchive(day, e.boundary.sequence, func(r *wire.Record) error {
			records++
			if n := len(stretches) - 1; n >= 0 && stretches[n].last+1 == r.ChainSequence && stretches[n].lastHash == r.PrevHash {
				stretches[n].last, stretches[n].lastHash = r.ChainSequence, r.RecordHash
			} else {
				stretches = append(stretches, stretch{r.ChainSequence, r.ChainSequence, r.PrevHash, r.RecordHash})
			}
			return ctx.Err()
		})
		if err != nil {
			problems = append(problems, "damaged: "+err.Error())
		}
	}
	slices.SortFunc(stretches, func(a, b stretch) int { return cmp.Compare(a.first, b.first) })
	var reached stretch
	for _, next := range append(stretches, stretch{first: e.boundary.sequence + 1, prevHash: e.boundary.hash}) {
		switch {
		case next.first > reached.last+1 && whole:
			problems = append(problems, fmt.Sprintf("missing: records %d to %d are in no archive", reached.last+1, next.first-1))
		case next.first == reached.last+1 && reached.lastHash != "" && next.prevHash != "" && next.prevHash != reached.lastHash:
			problems = append(problems, fmt.Sprintf("broken: record %d does not follow the archived record before it", next.first))
		}
		if next.last > reached.last {
			reached = next
		}
	}
	return records, problems, ctx.Err()
}

// dropped lists what retention removed while cold storage was off. Version 1 kept no such list.
func (s *Store) dropped(ctx context.Context) ([]stretch, error) {
	var kept bool
	if err := s.readers.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema WHERE name = 'audit_dropped'").Scan(&kept); err != nil || !kept {
		return nil, err
	}
	return database.Collect(database.Rows(ctx, s.readers, func(rows *sql.Rows) (d stretch, err error) {
		err = rows.Scan(&d.first, &d.last)
		return d, err
	}, "SELECT first_sequence, last_sequence FROM audit_dropped"))
}
