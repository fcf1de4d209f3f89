// Package spec reads spec/: the numbered requirements in its Markdown pages, and the tables of data that they refer to.
package spec

import (
	"fmt"
	"slices"
	"strings"

	"grith-conformance/spec/release"
)

// Level is how much of grith an implementation needs to meet a requirement.
type Level string

// The levels; each builds on the one before.
const (
	Scoring    Level = "scoring"
	Daemon     Level = "daemon"
	Supervisor Level = "supervisor"
)

// Basis is what a requirement rests on. Only Documented decides conformance.
type Basis string

// The bases: grith's documentation, upstream's source, and our own demands.
const (
	Documented Basis = "documented"
	Compat     Basis = "compat"
	Hardening  Basis = "hardening"
)

// Levels and Bases list the values in the order in which reports show them.
var (
	Levels = []Level{Scoring, Daemon, Supervisor}
	Bases  = []Basis{Documented, Compat, Hardening}
)

// Above reports whether l needs more of an implementation than other.
func (l Level) Above(other Level) bool {
	return slices.Index(Levels, l) > slices.Index(Levels, other)
}

// Choose returns the one of choices that name spells.
func Choose[T Level | Basis](name string, choices []T) (T, error) {
	if !slices.Contains(choices, T(name)) {
		return "", fmt.Errorf("%q is not one of %s", name, choices)
	}
	return T(name), nil
}

// Requirement is one numbered sentence of the specification.
type Requirement struct {
	ID    string `json:"id"`
	Level Level  `json:"level"`
	Basis Basis  `json:"basis"`
	Text  string `json:"text"`
	// Span is the releases in which it holds, from the start of its text.
	release.Span
	// Pages are the slugs of the pages of grith's documentation on which it rests.
	Pages []string `json:"pages"`
	// Source is the file and line that state it.
	Source string `json:"source"`
}

// File is the page that states the requirement.
func (r Requirement) File() string { return r.Source[:strings.LastIndex(r.Source, ":")] }

// Mandatory reports whether the requirement says MUST or MUST NOT.
func (r Requirement) Mandatory() bool { return strings.Contains(r.Text, "MUST") }

// Exclusion is a statement of the documentation that is waived or out of scope.
type Exclusion struct {
	Statement, Why string
	Pages          []string
}

// Spec is every requirement, exclusion and table, in the order of the files.
type Spec struct {
	Requirements []Requirement
	Exclusions   []Exclusion
	Tables       []Table

	byID map[string]int
}

// Find returns the requirement with the given id.
func (s *Spec) Find(id string) (Requirement, bool) {
	index, found := s.byID[id]
	if !found {
		return Requirement{}, false
	}
	return s.Requirements[index], true
}

// For returns the spec with only the requirements that hold in one release.
func (s *Spec) For(r release.Release) Spec {
	part := Spec{Exclusions: s.Exclusions, Tables: s.Tables, byID: map[string]int{}}
	for _, requirement := range s.Requirements {
		if requirement.Holds(r) {
			part.byID[requirement.ID] = len(part.Requirements)
			part.Requirements = append(part.Requirements, requirement)
		}
	}
	return part
}
