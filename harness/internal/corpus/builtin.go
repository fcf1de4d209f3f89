package corpus

import (
	"encoding/json"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	conformance "grith-conformance"
	"grith-conformance/harness/internal/golden"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
)

// longestBuiltIn leaves out the calls with which scenarios try the limits of size.
const longestBuiltIn = 64 << 10

// BuiltIn returns the calls of every scenario, golden and trace. One with no session is listed once.
func BuiltIn(scenarios []suite.Scenario) ([]Entry, error) {
	var entries []Entry
	reader := steps.NewReader()
	for _, scenario := range scenarios {
		entries = append(entries, fromScenario(reader, scenario)...)
	}
	folder, err := fs.Sub(conformance.Files, "fixtures/golden")
	if err != nil {
		return nil, err
	}
	goldens, err := golden.Load(folder, "fixtures/golden")
	for _, file := range goldens {
		entries = append(entries, Entry{Call: json.RawMessage(file.Call), Origin: "fixtures/golden/" + file.Name})
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(entries, func(entry Entry) bool {
		alone := entry.Session == "" && entry.Context == nil
		repeated := alone && seen[string(entry.Call)]
		seen[string(entry.Call)] = seen[string(entry.Call)] || alone
		return repeated || len(entry.Call) > longestBuiltIn || fieldsOf(entry.Call)["type"] == nil
	}), err
}

func fromScenario(reader *steps.Reader, scenario suite.Scenario) []Entry {
	var entries []Entry
	evaluation := Entry{Session: scenario.ID, Origin: scenario.ID}
	for _, step := range scenario.Steps {
		args, times := reader.Args(step), 1
		switch step.Phrase {
		case "I test the call {json}", "I test the call:":
			entries = append(entries, Entry{Call: json.RawMessage(args.Block()), Origin: scenario.ID})
		case "the session is {string}":
			evaluation.Session = scenario.ID + "/" + args.Text(0)
		case "the call context has {json}":
			evaluation.Context = withContext(evaluation.Context, args.Text(0))
		case "I evaluate the call {json} {int} times":
			times = args.Int(1)
			fallthrough
		case "I evaluate the call {json}":
			for count := 1; count <= times; count++ {
				evaluation.Call = json.RawMessage(strings.ReplaceAll(args.Text(0), "${n}", strconv.Itoa(count)))
				entries = append(entries, evaluation)
			}
		}
	}
	return entries
}

// withContext leaves out the fields that would join one scenario's session to another's, or that need a world.
func withContext(context map[string]json.RawMessage, addition string) map[string]json.RawMessage {
	merged := fields{}
	maps.Copy(merged, context)
	maps.Copy(merged, fieldsOf(json.RawMessage(addition)))
	maps.DeleteFunc(merged, func(key string, value json.RawMessage) bool {
		return string(value) == "null" || strings.Contains(string(value), "${") || strings.HasPrefix(key, "session_") || key == "conversation_id"
	})
	return merged
}

// NamedRules returns, for each filter, the ids of the rules that scenarios expect of grith's own tables.
func NamedRules(scenarios []suite.Scenario) map[string][]string {
	rules := map[string][]string{}
	reader := steps.NewReader()
	for _, scenario := range scenarios {
		for _, step := range scenario.Steps {
			if strings.HasPrefix(step.Phrase, "the rule file") || strings.HasPrefix(step.Phrase, "the config") || strings.HasPrefix(step.Phrase, "the file") {
				break
			}
			if args := reader.Args(step); strings.Contains(step.Text, "names the rule") && args.Text(1) == "names the rule" {
				rules[args.Text(0)] = append(rules[args.Text(0)], args.Text(2))
			}
		}
	}
	return rules
}
