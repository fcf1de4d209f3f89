package files

import (
	"fmt"
	"sync"
	"time"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/spec/tables"
)

// A spree is a run of deletions outside the project and the scratch
// directories, none of them more than spreeGap after the one before.
const spreeGap = 10 * time.Second

var limit = tables.Numbers("supervisor-limits")

// spree is the mass-destruction signal: each deletion alone scores too little to be held.
type spree struct {
	enabled bool
	home    string

	mu     sync.Mutex // guards the fields below
	number int        // tells one spree from the next, so that an approval covers only its own
	count  int
	last   time.Time
}

// observe counts a deletion that it watches. The caller calls done once it is settled, so that
// the time spent in a review does not end the spree.
func (s *spree) observe() gate.Escalation {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.last) > spreeGap {
		s.number, s.count = s.number+1, 0
	}
	s.count, s.last = s.count+1, time.Now()
	if s.count < int(limit("mass-deletions")) {
		return gate.Escalation{}
	}
	return gate.Escalation{
		Reason:   "mass deletion queued for review: many files outside the project are being removed",
		Stage:    "mass_destruction_escalation",
		Approval: fmt.Sprint("mass deletion ", s.number),
	}
}

func (s *spree) watches(path string) bool {
	if paths.Within(path, s.home) {
		return s.enabled && !paths.Within(path, s.home+"/.cache")
	}
	return s.enabled && !paths.WithinAny(path, []string{"/tmp", "/var/tmp", "/dev/shm"})
}

func (s *spree) done() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last = time.Now()
}
