package corpus

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	conformance "grith-conformance"
	"grith-conformance/harness/internal/diff/agree"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
)

// longestBuiltIn leaves out the calls with which scenarios try the limits of size.
const longestBuiltIn = 64 << 10

// BuiltIn returns the calls of every scenario and trace, and the realistic ones of `agree`. One with no session is listed once.
func BuiltIn(scenarios []suite.Scenario) (entries []Entry, err error) {
	realistic, err := agree.ReadBuiltIn(conformance.Files)
	if err != nil {
		return nil, err
	}
	for _, file := range realistic {
		for _, c := range file.Cases {
			entries = append(entries, Entry{Call: c.Call, Origin: file.Name, topic: file.Name})
		}
	}
	for _, scenario := range scenarios {
		for _, trial := range steps.Rehearse(scenario) {
			entries = append(entries, entryOf(scenario, trial))
		}
	}
	traced, err := fromTraces()
	seen := map[string]bool{}
	return slices.DeleteFunc(append(entries, traced...), func(entry Entry) bool {
		alone := entry.Session == "" && entry.Context == nil
		repeated := alone && seen[string(entry.Call)]
		seen[string(entry.Call)] = seen[string(entry.Call)] || alone
		return repeated || len(entry.Call) > longestBuiltIn || fieldsOf(entry.Call)["type"] == nil
	}), err
}

func entryOf(scenario suite.Scenario, trial steps.Trial) Entry {
	feature, _, _ := strings.Cut(scenario.Source, ":")
	entry := Entry{Call: json.RawMessage(trial.Call), Origin: scenario.ID, Context: trial.Context, topic: feature}
	if trial.Evaluated {
		entry.Session = scenario.ID + "/" + trial.Session
	}
	// These fields need a world, or would join one scenario's session to another's.
	maps.DeleteFunc(entry.Context, func(key string, value json.RawMessage) bool {
		return strings.Contains(string(value), "${") || strings.HasPrefix(key, "session_") || key == "conversation_id"
	})
	return entry
}

// NamedRules returns, for each filter, the ids of the rules that scenarios expect of grith's own tables.
func NamedRules(scenarios []suite.Scenario) map[string][]string {
	const relation = "names the rule"
	namesOne := func(step suite.Step) bool {
		return strings.Contains(step.Text, relation) || step.Table != nil && slices.Contains(step.Table[0], "rule")
	}
	rules := map[string][]string{}
	for _, scenario := range scenarios {
		if !slices.ContainsFunc(scenario.Steps, namesOne) {
			continue
		}
		for _, trial := range steps.Rehearse(scenario) {
			for _, e := range trial.Expect {
				if e.Relation == relation && trial.RuleFiles == nil && trial.Config == nil && trial.Files == nil && !trial.Staged {
					rules[e.Filter] = append(rules[e.Filter], e.Text)
				}
			}
		}
	}
	return rules
}
