// Package cases reads the calls out of scenarios, for uses that run no scenario: a port's unit tests, and diff's corpus.
package cases

import (
	"encoding/json"
	"maps"
	"strconv"
	"strings"

	conformance "grith-conformance"
	"grith-conformance/harness/internal/spec"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/world"
)

// File is the content of scoring-cases.json.
type File struct {
	Format      int    `json:"format"`
	SpecVersion string `json:"spec_version"`
	// Home and Directory are those under which every call is scored.
	Home      string `json:"home"`
	Directory string `json:"directory"`
	Cases     []Case `json:"cases"`
}

// Case is one call, scored in a fresh session, with what must hold of its verdict.
type Case struct {
	Scenario     string     `json:"scenario"`
	Basis        spec.Basis `json:"basis"`
	Requirements []string   `json:"requirements"`
	// Config holds layers of TOML, of which a later one wins.
	Config    []string          `json:"config,omitempty"`
	RuleFiles map[string]string `json:"rule_files,omitempty"`
	Call      json.RawMessage   `json:"call"`
	Expect    []Expectation     `json:"expect"`
}

// Expectation is one fact about a verdict, such as {"filter": "path-match", "relation": "scores", "number": 5}.
type Expectation struct {
	// Subject is decision, score, reason, filter, filter count or filter order.
	Subject string `json:"subject"`
	Filter  string `json:"filter,omitempty"`
	// Relation is worded as in the step.
	Relation string   `json:"relation"`
	Text     string   `json:"text,omitempty"`
	Number   *float64 `json:"number,omitempty"`
}

// Export returns a case for each call of a scoring scenario that needs only config and rule files before it.
func Export(scenarios []suite.Scenario) File {
	file := File{Format: 1, SpecVersion: conformance.SpecVersion, Home: world.Home, Directory: world.Project}
	reader := steps.NewReader()
	for _, scenario := range scenarios {
		if scenario.Level == spec.Scoring {
			file.Cases = append(file.Cases, fromScenario(reader, scenario)...)
		}
	}
	return file
}

func fromScenario(reader *steps.Reader, scenario suite.Scenario) []Case {
	var cases []Case
	current := Case{Scenario: scenario.ID, Basis: scenario.Basis, Requirements: scenario.Requirements, RuleFiles: map[string]string{}}
	finish := func() {
		if len(current.Expect) > 0 && json.Valid(current.Call) {
			cases = append(cases, current)
		}
		current.Call, current.Expect, current.RuleFiles = nil, nil, maps.Clone(current.RuleFiles)
	}
	for _, step := range scenario.Steps {
		args := reader.Args(step)
		switch expectation, isExpectation := expectationOf(step.Phrase, args); {
		case isExpectation:
			current.Expect = append(current.Expect, expectation)
		case strings.HasPrefix(step.Phrase, "I test the call"):
			finish()
			current.Call = json.RawMessage(args.Block())
		case step.Phrase == "the config:":
			finish()
			current.Config = append(current.Config, args.Doc)
		case step.Phrase == "the rule file {string}:":
			finish()
			current.RuleFiles[args.Text(0)] = args.Doc
		case strings.HasPrefix(step.Phrase, "(the output|") || strings.HasPrefix(step.Phrase, "the exit code"):
		default:
			// Whatever else the scenario sets up cannot be said in a case, so its later calls are left out.
			finish()
			return cases
		}
	}
	finish()
	return cases
}

func expectationOf(phrase string, a steps.Args) (Expectation, bool) {
	var e Expectation
	value := ""
	switch words := strings.Fields(phrase); {
	case phrase == "{int} filters ran":
		e, value = Expectation{Subject: "filter count", Relation: "is"}, a.Text(0)
	case phrase == "the filters that ran are {string}":
		e, value = Expectation{Subject: "filter order", Relation: "is"}, a.Text(0)
	case strings.HasPrefix(phrase, "the filter {string} (fires"):
		e = Expectation{Subject: "filter", Filter: a.Text(0), Relation: a.Text(1)}
	case strings.HasPrefix(phrase, "the filter {string} (s"):
		e, value = Expectation{Subject: "filter", Filter: a.Text(0), Relation: a.Text(1)}, a.Text(2)
	case strings.HasPrefix(phrase, "the decision (") || strings.HasPrefix(phrase, "the score (") || strings.HasPrefix(phrase, "the reason ("):
		e, value = Expectation{Subject: words[1], Relation: a.Text(0)}, a.Text(1)
	default:
		return e, false
	}
	if number, err := strconv.ParseFloat(value, 64); err == nil && !strings.HasSuffix(phrase, "{string}") {
		e.Number = &number
	} else {
		e.Text = value
	}
	return e, true
}
