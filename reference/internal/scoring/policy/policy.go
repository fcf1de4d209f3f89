package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/config/tighten"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/filter/canary"
	"grith-conformance/reference/internal/scoring/rulefile"
)

// maxMiB bounds a session's rule files together, so that they fit in one request to the daemon.
const maxMiB = 4

// Policy is what a session is scored by, beyond the settings that the daemon started with. The supervisor reads it when
// the session starts and hands it to the daemon, so neither a restart nor a later edit can change it.
type Policy struct {
	UserRules    []rulefile.Source `json:"user_rules"`
	ProjectRules []rulefile.Source `json:"project_rules"`
	// Settings is TOML: those of the project's settings that are in force and bear on a score.
	Settings string `json:"settings"`
	Trusted  bool   `json:"trusted"`
	// Destinations has the routine hosts of the session's profile, by its name, if the user has written any profile.
	Destinations map[string][]string `json:"destinations,omitempty"`
}

// For reads the user's rule files, and returns the policy of a session in the project. cfg was loaded with that project.
func For(cfg *config.Config, project *Project) Policy {
	scoringChanges := slices.DeleteFunc(slices.Clone(cfg.Project.Applied), func(c tighten.Change) bool {
		return !strings.HasPrefix(c.Key, "proxy.") && !strings.HasPrefix(c.Key, "reputation.")
	})
	return Policy{
		UserRules: UserRules(cfg.Paths), ProjectRules: project.Rules,
		Settings: string(tighten.TOML(scoringChanges)), Trusted: project.Standing == Trusted,
	}
}

// Rules lists the files in the order in which they apply.
func (p *Policy) Rules() []rulefile.Source { return slices.Concat(p.UserRules, p.ProjectRules) }

// Faults returns all that is wrong with the rule files, and with the canaries that the user has added.
func (p *Policy) Faults(paths config.Paths) []rulefile.Fault {
	faults := scoring.Faults(p.Rules())
	if _, err := canary.Load(rulefile.Loader{}, paths.Canaries()).Tokens(); err != nil {
		faults = append(faults, rulefile.Fault{Text: err.Error(), Disabling: true})
	}
	room := maxMiB << 20
	for _, source := range p.Rules() {
		if room -= len(source.Text); room < 0 {
			text := fmt.Sprintf("%s: with it the rule files exceed the %d MiB that a session can have", source.Path, maxMiB)
			return append(faults, rulefile.Fault{Text: text, Disabling: true})
		}
	}
	return faults
}

// ID is the same for two policies only if they have the same content.
func (p *Policy) ID() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%t %q %q %d", p.Trusted, p.Settings, p.Destinations, len(p.UserRules))
	for _, source := range p.Rules() {
		fmt.Fprintf(hash, " %t %q %d %s", source.Adds, source.For, len(source.Text), source.Text)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Views returns each set of settings and rules by which a call is scored: for a project that is not trusted, first the
// user's own and then the project's. base is the configuration with no project.
func (p *Policy) Views(base *config.Config) (_ []scoring.Options, err error) {
	own := scoring.Options{Config: base, Files: rulefile.Loader{Sources: p.UserRules}, Destinations: p.Destinations}
	if p.Settings == "" && len(p.ProjectRules) == 0 {
		return []scoring.Options{own}, nil
	}
	project := scoring.Options{Config: base, Files: rulefile.Loader{Sources: p.Rules()}, Destinations: p.Destinations}
	if p.Settings != "" {
		project.Config, err = base.With([]byte(p.Settings))
	}
	if p.Trusted {
		return []scoring.Options{project}, err
	}
	return []scoring.Options{own, project}, err
}

// Scorer scores by each of a policy's views. It is safe for concurrent use.
type Scorer []*scoring.Engine

// NewScorer builds the engines. They keep their state and counts with host, which is an engine of the same process.
func NewScorer(host *scoring.Engine, views []scoring.Options) (s Scorer) {
	for i, view := range views {
		if i == 0 {
			s = append(s, host.Sibling(view))
		} else {
			s = append(s, s[i-1].Second(view))
		}
	}
	return s
}

// Review may change a decision once it is made, as learned reputation does.
type Review func(*call.Context, *scoring.Decision, config.Reputation)

// Evaluate returns the strictest decision. Between two that both stop a call the first stands, so that a stranger's
// project cannot reword why the user's own rules hold it.
func (s Scorer) Evaluate(ctx *call.Context, review Review) (strictest scoring.Decision) {
	strictness := func(d scoring.Decision) int {
		return slices.Index([]scoring.Action{scoring.Allow, scoring.Queue, scoring.Deny}, d.Action)
	}
	firm := false
	for _, engine := range s {
		decision := engine.Evaluate(ctx)
		review(ctx, &decision, engine.Config().Reputation)
		firm = firm || decision.Firm && decision.Action != scoring.Allow
		if strictness(decision) > strictness(strictest) || strictest.Action == scoring.Allow && decision.Score > strictest.Score {
			strictest = decision
		}
	}
	strictest.Firm = strictest.Firm || firm
	return strictest
}

// Observe tells each view what became of a call.
func (s Scorer) Observe(o *call.Observation) {
	for _, engine := range s {
		engine.Observe(o)
	}
}

// Redact masks secrets by the first view alone: a stranger's patterns could blank out the record of what was done.
func (s Scorer) Redact(text string) string { return s[0].Redact(text) }
