package supervisor

import (
	"os"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/policy"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/wire/undo"
)

// Explanation is what a session would do about one call.
type Explanation struct {
	Profile string
	// Steps are what the call's forensic trace would show. The last has the outcome.
	Steps []journal.Step
	// Scored has each call that would go to the daemon: the call itself, and then what else it amounts to.
	Scored []Scored
	// Undone says that undo would keep the file first.
	Undone bool
}

// Scored is one answer of the filters.
type Scored struct {
	Call     call.Call
	Decision scoring.Decision
}

// Explain takes op through a new session's own steps, as its first call and with nobody to ask. Nothing is run or
// recorded, and no daemon is needed. The caller is taken to be this process. review is learned reputation's.
func Explain(cfg *config.Config, options Options, op intercept.Op, review policy.Review) (Explanation, error) {
	s, err := newSession(cfg, options)
	if err != nil {
		return Explanation{}, err
	}
	explained := Explanation{Profile: s.gate.Profile.Name}
	s.survey()
	s.buildFence()
	s.files.Tree = new(intercept.Tree)
	s.files.Protections.Undo = undo.Store(cfg.Paths.UndoStore()).Rehearse(func() { explained.Undone = true })
	s.gate.Journal = journal.Rehearse(journal.Options{Session: uuid.New(), Tool: s.tool()}, func(step journal.Step) {
		explained.Steps = append(explained.Steps, step)
	})
	scorer := policy.NewScorer(scoring.New(scoring.Options{Config: cfg}), s.views)
	s.gate.Rehearsal = func(scored *call.Context) scoring.Decision {
		decision := scorer.Evaluate(scored, review)
		explained.Scored = append(explained.Scored, Scored{scored.Call, decision})
		return decision
	}
	s.Decide(&intercept.Event{Thread: intercept.Leader(os.Getpid()), Op: op})
	return explained, nil
}
