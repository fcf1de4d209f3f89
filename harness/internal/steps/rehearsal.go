package steps

import (
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"grith-conformance/harness/internal/suite"
)

// Trial is a call that a scenario scores, with what the scenario expects of it.
type Trial struct {
	Call string
	// Evaluated means that the call goes to the daemon, in Session and with the fields of Context.
	Evaluated bool
	Session   string
	Context   map[string]json.RawMessage
	// Config holds layers of TOML, of which a later one wins.
	Config    []string
	RuleFiles map[string]string
	// Staged means that the scenario has prepared something more, such as a file.
	Staged bool
	Expect []Expectation
}

// Expectation is one fact about a verdict, such as {"subject": "filter", "filter": "path-match", "relation": "scores", "number": 5}.
type Expectation struct {
	Subject string `json:"subject"`
	Filter  string `json:"filter,omitempty"`
	// Relation is worded as in the step.
	Relation string   `json:"relation"`
	Text     string   `json:"text,omitempty"`
	Number   *float64 `json:"number,omitempty"`
}

// rehearsal holds a scenario's trials so far, and what the next one inherits.
type rehearsal struct {
	trials []Trial
	next   Trial
}

// Rehearse returns the calls that a bound scenario scores, in order. It plays the scoring steps with no world and no
// implementation, so that tables and shorthand mean here exactly what they mean in a run. Only ${repeat:…} and ${uuid:…}
// are replaced.
func Rehearse(scenario suite.Scenario) []Trial {
	rehearsable := slices.Concat(scoringSteps, verdictSteps, shorthandSteps, scoreTableSteps)
	if !slices.ContainsFunc(rehearsable, usedBy(scenario)) {
		return nil
	}
	r := &rehearsal{}
	vocabulary := definitions()
	for i, definition := range vocabulary {
		if !slices.ContainsFunc(rehearsable, func(d Definition) bool { return d.Phrase == definition.Phrase }) || strings.HasPrefix(definition.Phrase, "the golden") {
			vocabulary[i].run = r.standIn(definition.Phrase)
		}
	}
	// A scenario that breaks off, as at a faulty table, still has the trials so far.
	_, _ = (&Scenario{rehearsal: r, attached: scenario.Attached, states: map[reflect.Type]any{}}).play(scenario, vocabulary)
	return r.trials
}

// standIn returns the function that takes the place of a step that needs a world.
func (r *rehearsal) standIn(phrase string) any {
	switch {
	case phrase == "the config:":
		return func(_ *Scenario, config string) { r.next.Config = append(slices.Clone(r.next.Config), config) }
	case phrase == "the rule file {string}:":
		return func(_ *Scenario, name, content string) { r.next.RuleFiles = with(r.next.RuleFiles, name, content) }
	case phrase == ruleFileBeside:
		return func(s *Scenario, name string) {
			r.next.RuleFiles = with(r.next.RuleFiles, path.Base(name), string(s.attached[name]))
		}
	case phrase == "the daemon is running", strings.HasPrefix(phrase, "(the output|"), strings.HasPrefix(phrase, "the exit code"):
		return func(*Scenario) {}
	}
	return func(*Scenario) { r.next.Staged = true }
}

// with returns a copy of entries that has one more, since earlier trials keep the original.
func with(entries map[string]string, name, value string) map[string]string {
	more := map[string]string{}
	maps.Copy(more, entries)
	more[name] = value
	return more
}

// add notes a call. With evaluation it goes to the daemon.
func (r *rehearsal) add(call string, evaluation *scoring) error {
	trial := r.next
	trial.Call = call
	if evaluation != nil {
		trial.Evaluated, trial.Session, trial.Context = true, evaluation.session, maps.Clone(evaluation.overrides)
	}
	r.trials = append(r.trials, trial)
	return nil
}

func (r *rehearsal) expect(e Expectation) error {
	if last := len(r.trials) - 1; last >= 0 {
		r.trials[last].Expect = append(r.trials[last].Expect, e)
	}
	return nil
}
