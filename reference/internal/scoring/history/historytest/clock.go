// Package historytest gives the tests of the context filters a store whose time they control.
package historytest

import (
	"time"

	"grith-conformance/reference/internal/scoring/history"
)

// Clock stands still until it is advanced.
type Clock struct{ now time.Time }

// NewStore returns an empty store and its clock.
func NewStore() (*history.Store, *Clock) {
	clock := &Clock{now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	return history.NewStore(func() time.Time { return clock.now }), clock
}

// Advance moves the clock on.
func (c *Clock) Advance(by time.Duration) { c.now = c.now.Add(by) }
