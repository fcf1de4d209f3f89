package corpus

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
)

// longestBuiltIn leaves out the calls with which scenarios try the limits of size.
const longestBuiltIn = 64 << 10

// BuiltIn returns the calls of every scenario and trace. One with no session is listed once.
func BuiltIn(scenarios []suite.Scenario) ([]Entry, error) {
	entries, err := fromTraces()
	if err != nil {
		return nil, err
	}
	for _, scenario := range scenarios {
		entries = append(entries, fromScenario(scenario)...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(entries, func(entry Entry) bool {
		alone := entry.Session == "" && entry.Context == nil
		repeated := alone && seen[string(entry.Call)]
		seen[string(entry.Call)] = seen[string(entry.Call)] || alone
		return repeated || len(entry.Call) > longestBuiltIn || fieldsOf(entry.Call)["type"] == nil
	}), nil
}

func fromScenario(scenario suite.Scenario) []Entry {
	var entries []Entry
	for _, trial := range steps.Rehearse(scenario) {
		entry := Entry{Call: json.RawMessage(trial.Call), Origin: scenario.ID, Context: trial.Context}
		if trial.Evaluated {
			entry.Session = scenario.ID + "/" + trial.Session
		}
		// These fields need a world, or would join one scenario's session to another's.
		maps.DeleteFunc(entry.Context, func(key string, value json.RawMessage) bool {
			return strings.Contains(string(value), "${") || strings.HasPrefix(key, "session_") || key == "conversation_id"
		})
		entries = append(entries, entry)
	}
	return entries
}

// NamedRules returns, for each filter, the ids of the rules that scenarios expect of grith's own tables.
func NamedRules(scenarios []suite.Scenario) map[string][]string {
	rules := map[string][]string{}
	for _, scenario := range scenarios {
		for _, trial := range steps.Rehearse(scenario) {
			for _, e := range trial.Expect {
				if e.Relation == "names the rule" && trial.RuleFiles == nil && trial.Config == nil && trial.Files == nil && !trial.Staged {
					rules[e.Filter] = append(rules[e.Filter], e.Text)
				}
			}
		}
	}
	return rules
}
