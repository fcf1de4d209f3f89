// Package steps gives the features' sentences their meaning, and runs one scenario through godog inside its world.
package steps

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/cucumber/godog"

	"grith-conformance/harness/internal/steps/phrase"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/textfile"
)

// Definition is one sentence that features may use.
type Definition struct {
	// Phrase is its form, in the notation of package phrase. One that ends in a colon takes a doc string or a table.
	Phrase string
	// Level is the least that a scenario using the step must have.
	Level spec.Level
	Help  string
	// run is a function of the *Scenario and then of the phrase's arguments, which godog binds: an int for {int}, a float64
	// for {number}, a *godog.Table for a table, and a string for anything else. It returns an error.
	run any
}

func (d Definition) takesTable() bool {
	run := reflect.TypeOf(d.run)
	return run.In(run.NumIn()-1) == reflect.TypeFor[*godog.Table]()
}

// Group is the steps about one subject.
type Group struct {
	Title string
	Steps []Definition
}

// Vocabulary lists every step.
func Vocabulary() []Group {
	return []Group{
		{"Files", fileSteps},
		{"Settings", settingSteps},
		{"Commands", commandSteps},
		{"Output", outputSteps},
		{"Scoring", scoringSteps},
		{"Verdicts", verdictSteps},
		{"Calls in shorthand", shorthandSteps},
		{"Tables of scores", scoreTableSteps},
		{"The daemon", daemonSteps},
		{"HTTP", httpSteps},
		{"Others on the daemon's port", portSteps},
		{"Connections", connectionSteps},
		{"JSON", jsonSteps},
		{"TOML", tomlSteps},
		{"Learned reputation", learnedSteps},
		{"WebSockets", webSocketSteps},
		{"Peers", peerSteps},
		{"The simulated agent", agentSteps},
		{"What the agent got", actionSteps},
		{"Reviews", reviewSteps},
		{"Traces", traceSteps},
		{"Filling the audit log and the review queue", recordSteps},
		{"The stores under faults", integritySteps},
	}
}

func definitions() []Definition {
	var all []Definition
	for _, group := range Vocabulary() {
		all = append(all, group.Steps...)
	}
	return all
}

// Binder finds the definition of each step.
type Binder struct {
	definitions []Definition
	patterns    []phrase.Pattern
	used        map[string]bool
	// matches remembers the definitions that fit a text, since outlines and backgrounds repeat their steps.
	matches map[string][]Definition
}

// NewBinder compiles the vocabulary.
func NewBinder() *Binder {
	b := &Binder{definitions: definitions(), used: map[string]bool{}, matches: map[string][]Definition{}}
	for _, definition := range b.definitions {
		b.patterns = append(b.patterns, phrase.Compile(definition.Phrase))
	}
	return b
}

// Bind sets the Phrase of every step. A scenario that names no requirement takes its level from its steps.
func (b *Binder) Bind(scenarios []suite.Scenario) error {
	var problems []error
	for i := range scenarios {
		scenario := &scenarios[i]
		for j := range scenario.Steps {
			if err := b.bind(scenario, &scenario.Steps[j]); err != nil {
				problems = append(problems, fmt.Errorf("%s: %s: %w", scenario.Source, textfile.Reveal(scenario.Steps[j].Text), err))
			}
		}
	}
	return errors.Join(problems...)
}

func (b *Binder) matching(text string) []Definition {
	found, known := b.matches[text]
	if !known {
		for i, pattern := range b.patterns {
			if pattern.MatchString(text) {
				found = append(found, b.definitions[i])
			}
		}
		b.matches[text] = found
	}
	return found
}

func (b *Binder) bind(scenario *suite.Scenario, step *suite.Step) error {
	matching := b.matching(step.Text)
	if len(matching) == 0 {
		return errors.New("no such step; `grith-conform list --steps` shows them all")
	}
	definition := matching[0]
	step.Phrase, b.used[definition.Phrase] = definition.Phrase, true
	switch hasBlock := step.Doc != nil || step.Table != nil; {
	case len(matching) > 1:
		return fmt.Errorf("matches both %q and %q", definition.Phrase, matching[1].Phrase)
	case hasBlock != strings.HasSuffix(definition.Phrase, ":"):
		return errors.New("a step has a doc string or table exactly when it ends in a colon")
	case definition.takesTable() != (step.Table != nil):
		return errors.New("the step has a table where it takes a doc string, or the reverse")
	case !definition.Level.Above(scenario.Level):
	case len(scenario.Requirements) == 0:
		scenario.Level = definition.Level
	default:
		return fmt.Errorf("needs the %s level, but the scenario's requirements are of the %s level", definition.Level, scenario.Level)
	}
	return attach(scenario, step)
}

// Unused returns the definitions that no step has been bound to.
func (b *Binder) Unused() []Definition {
	return slices.DeleteFunc(slices.Clone(b.definitions), func(d Definition) bool { return b.used[d.Phrase] })
}
