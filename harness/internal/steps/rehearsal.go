package steps

import (
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	conformance "grith-conformance"
	"grith-conformance/harness/internal/drive/verdict"
	"grith-conformance/harness/internal/golden"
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
	// Files maps a path to its content, and Env a variable to its value.
	Files, Env map[string]string
	// Staged means that the scenario has done something more before the call, which only a world can do.
	Staged bool
	// Expect is about the verdict, and ExpectOfCommand about the output and exit code of `proxy test`.
	Expect, ExpectOfCommand []Expectation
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

// Rehearse returns the calls that a bound scenario scores, in order. It plays the steps with no world and no
// implementation, so that tables and shorthand mean here exactly what they mean in a run. Only ${repeat:…} and ${uuid:…}
// are replaced.
func Rehearse(scenario suite.Scenario) []Trial {
	scenario.Steps = asTests(scenario.Steps)
	if !slices.ContainsFunc(selfRehearsing(), usedBy(scenario)) {
		return nil
	}
	r := &rehearsal{}
	vocabulary := slices.DeleteFunc(definitions(), func(d Definition) bool { return !usedBy(scenario)(d) })
	for i, definition := range vocabulary {
		if standIn := r.standIn(definition.Phrase); standIn != nil {
			vocabulary[i].run = standIn
		} else if !rehearsesItself(definition.Phrase) {
			vocabulary[i].run = func(*Scenario) { r.next.Staged = true }
		}
	}
	s := &Scenario{rehearsal: r, files: conformance.Files, attached: scenario.Attached, states: map[reflect.Type]any{}}
	// A scenario that breaks off, as at a faulty table, still has the trials so far.
	_, _ = s.play(scenario, vocabulary)
	return r.trials
}

// NeedingAWorld returns the first step of a bound scenario that a rehearsal has to pass over.
func NeedingAWorld(scenario suite.Scenario) (suite.Step, bool) {
	for _, step := range asTests(scenario.Steps) {
		if !rehearsesItself(step.Phrase) && new(rehearsal).standIn(step.Phrase) == nil {
			return step, true
		}
	}
	return suite.Step{}, false
}

// asTests rewords each step that runs `grith proxy test` through the shell and does nothing else.
func asTests(steps []suite.Step) []suite.Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		rest, isTest := strings.CutPrefix(step.Text, "I run `grith proxy test '")
		if call, end, _ := strings.Cut(rest, "'"); isTest && end == "`" {
			steps[i] = suite.Step{Keyword: step.Keyword, Text: "I test the call:", Phrase: "I test the call:", Doc: &call}
		}
	}
	return steps
}

// selfRehearsing lists the steps that know of rehearsals, and then note what they would do.
func selfRehearsing() []Definition {
	return slices.Concat(scoringSteps, verdictSteps, shorthandSteps, scoreTableSteps)
}

func rehearsesItself(phrase string) bool {
	return slices.ContainsFunc(selfRehearsing(), func(d Definition) bool { return d.Phrase == phrase })
}

// standIn returns the function that takes a step's place in a rehearsal, or nil.
func (r *rehearsal) standIn(phrase string) any {
	switch {
	case phrase == "the config:":
		return func(_ *Scenario, config string) { r.configure(config) }
	case phrase == "the rule file {string}:":
		return func(_ *Scenario, name, content string) { r.next.RuleFiles = with(r.next.RuleFiles, name, content) }
	case phrase == ruleFileBeside:
		return func(s *Scenario, name string) {
			r.next.RuleFiles = with(r.next.RuleFiles, path.Base(name), string(s.attached[name]))
		}
	case phrase == "the file {string} contains:":
		return func(_ *Scenario, name, content string) { r.next.Files = with(r.next.Files, name, content+"\n") }
	case phrase == "a file {string}":
		return func(_ *Scenario, name string) { r.next.Files = with(r.next.Files, name, ordinaryContent) }
	case phrase == "the environment variable {string} is {string}":
		return func(_ *Scenario, name, value string) { r.next.Env = with(r.next.Env, name, value) }
	case strings.HasPrefix(phrase, "(the output|"):
		return func(_ *Scenario, stream, relation, text string) {
			r.expectOfCommand(Expectation{Subject: strings.TrimPrefix(stream, "the "), Relation: relation, Text: text})
		}
	case strings.HasPrefix(phrase, "the exit code"):
		return func(_ *Scenario, relation string, code float64) {
			r.expectOfCommand(Expectation{Subject: "exit code", Relation: relation, Number: &code})
		}
	case phrase == "the daemon is running":
		return func(*Scenario) {}
	}
	return nil
}

func (r *rehearsal) configure(config string) {
	r.next.Config = append(slices.Clone(r.next.Config), config)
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

// expectOfCommand passes over a check that follows a step which needs a world, since it may be about another command.
func (r *rehearsal) expectOfCommand(e Expectation) {
	if last := len(r.trials) - 1; last >= 0 && !r.next.Staged {
		r.trials[last].ExpectOfCommand = append(r.trials[last].ExpectOfCommand, e)
	}
}

// addGolden notes a golden's call, the lines that it must print, and what those say of the verdict.
func (r *rehearsal) addGolden(c golden.Case) error {
	if c.Config != "" {
		r.configure(c.Config)
	}
	for name, content := range c.Rules {
		r.next.RuleFiles = with(r.next.RuleFiles, name, content)
	}
	trial := r.next
	trial.Call = c.Call
	var lines strings.Builder
	for line := range strings.Lines(c.Output) {
		label, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		switch value = strings.TrimSpace(value); label {
		case "", "Eval time":
			continue
		case "Score":
			score, _ := strconv.ParseFloat(value, 64) // the golden's own scenario fails if this is no number
			trial.Expect = append(trial.Expect, Expectation{Subject: "score", Relation: "is", Number: &score})
		case "Decision", "Reason":
			trial.Expect = append(trial.Expect, Expectation{Subject: strings.ToLower(label), Relation: "is", Text: value})
		}
		lines.WriteString(line)
	}
	for _, filter := range verdict.ParseBreakdown(c.Output) {
		trial.Expect = append(trial.Expect, Expectation{Subject: "filter", Filter: filter.Name, Relation: "scores", Number: &filter.Score})
	}
	r.trials = append(r.trials, trial)
	r.expectOfCommand(Expectation{Subject: "output", Relation: "has the lines", Text: lines.String()})
	if c.Exit != nil {
		r.expectOfCommand(Expectation{Subject: "exit code", Relation: "is", Number: new(float64(*c.Exit))})
	}
	return nil
}
