package proxyapi

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/policy"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/reference/internal/wire"
)

// maxBindings is how many sessions' policies are kept. A session outlives its end here, since its last records arrive
// after that. One that is dropped while it runs is asked for its policy again.
const maxBindings = 256

// Policies knows by which rules each call is scored. A supervised session brings its own. Every other call gets those
// of the directory in which the daemon started, as grith's documentation says. It is safe for concurrent use.
type Policies struct {
	// Default scores the calls of no supervised session. Every other engine keeps its state and counts with it.
	Default *scoring.Engine
	base    *config.Config // with no project
	// own has only the user's rules.
	own func() *scoring.Engine

	mu       sync.RWMutex // guards bindings
	bindings []binding    // oldest first
}

type binding struct {
	session  uuid.UUID
	policyID string
	scorer   policy.Scorer
}

// NewPolicies reads the rule files of the user and of the working directory.
func NewPolicies(cfg *config.Config, report func(rulefile.Fault)) *Policies {
	asDocumented := cfg.AsWritten()
	if cfg.Project.Inherited || asDocumented.Validate() != nil {
		asDocumented = cfg.WithoutProject()
	}
	p := &Policies{base: cfg.WithoutProject()}
	p.Default = scoring.New(scoring.Options{Config: asDocumented, Files: rulefile.Loader{Sources: policy.AsDocumented(cfg.Paths), Report: report}})
	p.own = sync.OnceValue(func() *scoring.Engine {
		return scoring.New(scoring.Options{Config: p.base, Files: rulefile.Loader{Sources: policy.UserRules(cfg.Paths)}})
	})
	return p
}

func (p *Policies) find(matches func(binding) bool) policy.Scorer {
	p.mu.RLock()
	defer p.mu.RUnlock()
	for _, b := range slices.Backward(p.bindings) {
		if matches(b) {
			return b.scorer
		}
	}
	return nil
}

// of returns nil for a session that has installed no policy.
func (p *Policies) of(session uuid.UUID) policy.Scorer {
	return p.find(func(b binding) bool { return b.session == session })
}

// Redactor is a wire.Redactor.
func (p *Policies) Redactor(session uuid.UUID, caller string) func(string) string {
	if scorer := p.of(session); scorer != nil {
		return scorer.Redact
	} else if strings.HasPrefix(caller, wire.SupervisorCaller) {
		return p.own().Redact
	}
	return p.Default.Redact
}

func (p *Policies) install(w http.ResponseWriter, r *http.Request) {
	var brought policy.Policy
	session, ok := api.PathID(w, r)
	if !ok || !api.Decode(w, r, &brought) {
		return
	}
	added := binding{session: session, policyID: brought.ID()}
	if added.scorer = p.find(func(b binding) bool { return b.policyID == added.policyID }); added.scorer == nil {
		views, err := brought.Views(p.base)
		if err != nil {
			api.Error(w, http.StatusBadRequest, "INVALID_POLICY", err.Error())
			return
		}
		added.scorer = policy.NewScorer(p.Default, views)
	}
	p.mu.Lock()
	p.bindings = append(slices.Delete(p.bindings, 0, max(len(p.bindings)-maxBindings+1, 0)), added)
	p.mu.Unlock()
	w.WriteHeader(http.StatusNoContent)
}
