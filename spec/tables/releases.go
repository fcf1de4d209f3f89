package tables

import (
	"slices"
	"strings"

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

func isOfAnotherRelease(row value) bool {
	if !strings.Contains(string(row), "since") && !strings.Contains(string(row), "until") {
		return false
	}
	span := release.Span{Since: release.Release(row.cell("since").optionalText()), Until: release.Release(row.cell("until").optionalText())}
	return !span.Holds(current)
}
