package proxyapi

import (
	"net/http"
	"sync"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/scoring/policy"
	"grith-conformance/spec/tables"
)

// rememberedCalls is how far back a repeated observation is recognised.
const rememberedCalls = 4096

// observedCounts are absent from the status of a release without observations.
type observedCounts struct {
	All        int64 `json:"observed_count"`
	Executed   int64 `json:"observed_executed"`
	Suppressed int64 `json:"observed_suppressed"`
}

// observed counts each call's observation once. It is safe for concurrent use.
type observed struct {
	mu     sync.Mutex // guards the rest
	counts observedCounts
	seen   map[uuid.UUID]bool
	order  []uuid.UUID // oldest first
}

// admit counts an observation, unless its call has had one.
func (o *observed) admit(observation *call.Observation) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.seen[observation.CallID] {
		return false
	}
	if o.seen == nil {
		o.seen = map[uuid.UUID]bool{}
	}
	o.seen[observation.CallID], o.order = true, append(o.order, observation.CallID)
	if len(o.order) > rememberedCalls {
		delete(o.seen, o.order[0])
		o.order = o.order[1:]
	}
	if o.counts.All++; observation.Fate.Ran() {
		o.counts.Executed++
	} else {
		o.counts.Suppressed++
	}
	return true
}

func (o *observed) status() *observedCounts {
	if !tables.ReportedOutcomes.InForce() {
		return nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return new(o.counts)
}

func (s *Service) observe(w http.ResponseWriter, r *http.Request) {
	var observations []call.Observation
	if api.Decode(w, r, &observations) {
		s.apply(observations)
		api.JSON(w, http.StatusOK, map[string]int{"applied": len(observations)})
	}
}

func (s *Service) apply(observations []call.Observation) {
	for _, o := range observations {
		if !tables.ReportedOutcomes.InForce() || !s.observed.admit(&o) {
			continue
		}
		scorer := s.Policies.of(o.SessionID)
		if scorer == nil {
			scorer = policy.Scorer{s.Policies.Default}
		}
		scorer.Observe(&o)
	}
}
