package tables

import (
	"bytes"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/spec/release"
)

var current = release.First

// Use chooses the release of grith whose rows the tables have. It must come before any table is read.
func Use(r release.Release) { current = r }

// Release returns the release in use.
func Release() release.Release { return current }

// Change names a row of the table release-changes.
type Change string

// The changes that take code. The others are no more than rows of other tables.
const (
	UDPClientPorts    Change = "udp-client-ports"
	ReportedOutcomes  Change = "reported-outcomes"
	NoLastingDBus     Change = "no-lasting-dbus-answer"
	SSHAsks           Change = "ssh-asks"
	DirectoryOpens    Change = "directory-opens"
	UnattendedReviews Change = "unattended-reviews"
	ForwardedPort     Change = "forwarded-port"
)

type changeRow struct {
	Change Change `toml:"change"`
}

var changes = Rows[changeRow]("release-changes")

// InForce reports whether the release in use has the change.
func (c Change) InForce() bool {
	return current != release.First && slices.Contains(changes(), changeRow{c})
}

// ofThisRelease drops the rows, decoded from text, that the release in use lacks.
func ofThisRelease[T any](rows []T, text []byte) ([]T, error) {
	if !bytes.Contains(text, []byte("since =")) && !bytes.Contains(text, []byte("until =")) {
		return rows, nil
	}
	var spans struct {
		Rows []release.Span `toml:"rows"`
	}
	if err := toml.Unmarshal(text, &spans); err != nil {
		return nil, err
	}
	kept := rows[:0]
	for i, span := range spans.Rows {
		if span.Holds(current) {
			kept = append(kept, rows[i])
		}
	}
	return kept, nil
}
