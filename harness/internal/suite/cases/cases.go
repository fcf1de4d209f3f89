// Package cases turns the scoring scenarios into plain JSON, for a port's own unit tests.
package cases

import (
	"encoding/json"

	conformance "grith-conformance"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/spec"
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
	Scenario     string              `json:"scenario"`
	Basis        spec.Basis          `json:"basis"`
	Requirements []string            `json:"requirements"`
	Config       []string            `json:"config,omitempty"`
	RuleFiles    map[string]string   `json:"rule_files,omitempty"`
	Call         json.RawMessage     `json:"call"`
	Expect       []steps.Expectation `json:"expect"`
}

// Export returns a case for each call that `proxy test` scores with nothing prepared but config and rule files.
func Export(scenarios []suite.Scenario) File {
	file := File{Format: 1, SpecVersion: conformance.SpecVersion, Home: world.Home, Directory: world.Project}
	for _, s := range scenarios {
		for _, t := range steps.Rehearse(s) {
			if !t.Evaluated && !t.Staged && len(t.Expect) > 0 && json.Valid([]byte(t.Call)) {
				file.Cases = append(file.Cases, Case{s.ID, s.Basis, s.Requirements, t.Config, t.RuleFiles, json.RawMessage(t.Call), t.Expect})
			}
		}
	}
	return file
}
