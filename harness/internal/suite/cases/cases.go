// Package cases turns the scoring scenarios into plain JSON, for a port's own unit tests.
package cases

import (
	"encoding/json"

	conformance "grith-conformance"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/world"
	"grith-conformance/spec/release"
)

// File is the content of scoring-cases.json.
type File struct {
	Format      int    `json:"format"`
	SpecVersion string `json:"spec_version"`
	// GrithVersion is the release for which the cases hold.
	GrithVersion release.Release `json:"grith_version"`
	// Home and Directory are those under which every call is scored.
	Home      string `json:"home"`
	Directory string `json:"directory"`
	// Cases need only the scoring engine. StagedCases also need files or variables, or are about the command's output.
	Cases       []Case    `json:"cases"`
	StagedCases []Case    `json:"staged_cases"`
	LeftOut     []LeftOut `json:"left_out"`
}

// Case is one call, scored in a fresh session, with what must hold of its verdict.
type Case struct {
	Scenario     string            `json:"scenario"`
	Basis        spec.Basis        `json:"basis"`
	Requirements []string          `json:"requirements"`
	Config       []string          `json:"config,omitempty"`
	RuleFiles    map[string]string `json:"rule_files,omitempty"`
	Files        map[string]string `json:"files,omitempty"`
	Env          map[string]string `json:"env,omitempty"`
	// CallText takes the place of a Call that is no JSON.
	Call            json.RawMessage     `json:"call,omitempty"`
	CallText        *string             `json:"call_text,omitempty"`
	Expect          []steps.Expectation `json:"expect,omitempty"`
	ExpectOfCommand []steps.Expectation `json:"expect_of_command,omitempty"`
}

// LeftOut is a scenario of the scoring level that the cases do not cover, or only in part.
type LeftOut struct {
	Scenario string     `json:"scenario"`
	Basis    spec.Basis `json:"basis"`
	InPart   bool       `json:"in_part"`
	// Step is the first that no case can hold.
	Step string `json:"step"`
}

// Export returns a case for each call that `proxy test` scores, unless its scenario has first run a command or made
// something other than a plain file.
func Export(scenarios []suite.Scenario) File {
	file := File{Format: 1, SpecVersion: conformance.SpecVersion, Home: world.Home, Directory: world.Project}
	for _, s := range scenarios {
		covered := false
		for _, t := range steps.Rehearse(s) {
			if !t.Evaluated && !t.Staged && len(t.Expect)+len(t.ExpectOfCommand) > 0 {
				file.add(s, t)
				covered = true
			}
		}
		if step, found := steps.NeedingAWorld(s); s.Level == spec.Scoring && (found || !covered) {
			file.LeftOut = append(file.LeftOut, LeftOut{s.ID, s.Basis, covered, step.Text})
		}
	}
	return file
}

func (f *File) add(s suite.Scenario, t steps.Trial) {
	c := Case{
		Scenario: s.ID, Basis: s.Basis, Requirements: s.Requirements, Config: t.Config, RuleFiles: t.RuleFiles, Files: t.Files, Env: t.Env,
		Call: json.RawMessage(t.Call), Expect: t.Expect, ExpectOfCommand: t.ExpectOfCommand,
	}
	if !json.Valid(c.Call) {
		c.Call, c.CallText = nil, &t.Call
	}
	if c.Call != nil && len(c.Expect) > 0 && len(c.Files)+len(c.Env) == 0 {
		f.Cases = append(f.Cases, c)
	} else {
		f.StagedCases = append(f.StagedCases, c)
	}
}
