package steps

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"grith-conformance/harness/internal/steps/phrase"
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

// Rehearser reads the trials out of bound scenarios. It runs their scoring steps with no world and no implementation, so
// that tables and shorthand mean here exactly what they mean in a run.
type Rehearser struct {
	definitions map[string]Definition
	patterns    map[string]phrase.Pattern
}

// rehearsal holds a scenario's trials so far, and what the next one inherits.
type rehearsal struct {
	trials []Trial
	next   Trial
}

// NewRehearser compiles the steps that can be rehearsed.
func NewRehearser() *Rehearser {
	r := &Rehearser{definitions: map[string]Definition{}, patterns: map[string]phrase.Pattern{}}
	standIns := []Definition{
		{Phrase: "the config:", run: func(s *Scenario, a Args) error {
			s.rehearsal.next.Config = append(slices.Clone(s.rehearsal.next.Config), a.Doc)
			return nil
		}},
		{Phrase: "the rule file {string}:", run: func(s *Scenario, a Args) error {
			files := map[string]string{}
			maps.Copy(files, s.rehearsal.next.RuleFiles)
			files[a.Text(0)], s.rehearsal.next.RuleFiles = a.Doc, files
			return nil
		}},
		{Phrase: "the daemon is running", run: func(*Scenario, Args) error { return nil }},
	}
	for _, definition := range slices.Concat(scoringSteps, verdictSteps, shorthandSteps, scoreTableSteps, standIns) {
		if !strings.HasPrefix(definition.Phrase, "the golden") {
			r.definitions[definition.Phrase], r.patterns[definition.Phrase] = definition, phrase.Compile(definition.Phrase)
		}
	}
	return r
}

// Trials returns the calls that the scenario scores, in order. Only ${repeat:…} and ${uuid:…} are replaced in them.
func (r *Rehearser) Trials(scenario suite.Scenario) []Trial {
	s := &Scenario{rehearsal: &rehearsal{}, states: map[reflect.Type]any{}}
	expand := func(text string) string { return replacePlaceholders(text, constant) }
	for _, step := range scenario.Steps {
		definition, rehearsable := r.definitions[step.Phrase]
		onlyLooks := strings.HasPrefix(step.Phrase, "(the output|") || strings.HasPrefix(step.Phrase, "the exit code")
		if !onlyLooks && (!rehearsable || definition.run(s, argsOf(r.patterns[step.Phrase], step, expand)) != nil) {
			s.rehearsal.next.Staged = true
		}
	}
	return s.rehearsal.trials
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

// expect notes a verdict step, whose arguments are a filter if that is its subject, a relation unless it has only one,
// and a value.
func (r *rehearsal) expect(subject string, arguments []string) error {
	e := Expectation{Subject: subject, Relation: "is"}
	if subject == "filter" {
		e.Filter, arguments = arguments[0], arguments[1:]
	}
	if subject == "filter" || len(arguments) > 1 {
		e.Relation, arguments = arguments[0], arguments[1:]
	}
	e.Text = strings.Join(arguments, "")
	if number, err := strconv.ParseFloat(e.Text, 64); err == nil && subject != "reason" && e.Relation != "says" {
		e.Text, e.Number = "", &number
	}
	if last := len(r.trials) - 1; last >= 0 {
		r.trials[last].Expect = append(r.trials[last].Expect, e)
	}
	return nil
}
