// Package report holds the result of a run, and writes it as text, JSON, JUnit and HTML.
package report

import (
	"fmt"
	"slices"
	"time"

	"grith-conformance/harness/internal/suite/spec"
)

// FormatVersion is that of the JSON report, which docs/report.schema.json describes.
const FormatVersion = 1

// Status is how a scenario ended.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Report is the result of one run, or of several shards of one.
type Report struct {
	Format         int            `json:"format"`
	Harness        Harness        `json:"harness"`
	Implementation Implementation `json:"implementation"`
	Machine        Machine        `json:"machine"`
	Started        time.Time      `json:"started"`
	Seconds        float64        `json:"seconds"`
	Interrupted    bool           `json:"interrupted"`
	// Verdicts has an entry for each level and basis of which the suite has scenarios.
	Verdicts     []Verdict          `json:"verdicts"`
	Requirements []spec.Requirement `json:"requirements"`
	// Scenarios counts the suite's scenarios for each requirement's id, selected or not.
	Scenarios map[string]int `json:"scenarios_by_requirement"`
	Results   []Result       `json:"results"`
	// Prerequisites holds the broken ones, for which the scenarios of a level were not run.
	Prerequisites []Result `json:"broken_prerequisites,omitempty"`
	// Problems are failures of the run that belong to no one scenario.
	Problems []string `json:"problems,omitempty"`

	// File is where the report was read from, if it was.
	File string `json:"-"`
}

// Harness says what judged.
type Harness struct {
	Version        string `json:"version"`
	SpecVersion    string `json:"spec_version"`
	GrithVersion   string `json:"grith_version"`
	FeaturesDigest string `json:"features_digest"`
	// OwnFeatures means that a team's own scenarios were run in place of the suite's.
	OwnFeatures bool `json:"own_features,omitempty"`
}

// Implementation says what was judged.
type Implementation struct {
	// Name is the one that the user gave, if any.
	Name    string   `json:"name,omitempty"`
	Path    string   `json:"path"`
	Args    []string `json:"args,omitempty"`
	Env     []string `json:"env,omitempty"`
	Expose  []string `json:"expose,omitempty"`
	Version string   `json:"version"`
	SHA256  string   `json:"sha256"`
	// Script means that the hash is that of a launcher, and not of the build that it starts.
	Script        bool   `json:"script,omitempty"`
	FiltersSHA256 string `json:"filters_sha256,omitempty"`
}

// Machine says where.
type Machine struct {
	Kernel string `json:"kernel"`
	Arch   string `json:"arch"`
	// Isolated is false where namespaces are forbidden.
	Isolated bool `json:"isolated"`
}

// Result is what came of one scenario.
type Result struct {
	ID           string     `json:"id"`
	Title        string     `json:"title"`
	Source       string     `json:"source"`
	Level        spec.Level `json:"level"`
	Basis        spec.Basis `json:"basis"`
	Requirements []string   `json:"requirements,omitempty"`
	Status       Status     `json:"status"`
	Seconds      float64    `json:"seconds"`

	// Step is the line that failed or was skipped, and Message says why.
	Step    string `json:"step,omitempty"`
	Message string `json:"message,omitempty"`
	// Cause is the gist of the message, which failures that have one cause tend to share.
	Cause string `json:"cause,omitempty"`
	// Transcript shows what the implementation printed and answered.
	Transcript string `json:"transcript,omitempty"`
	Rerun      string `json:"rerun,omitempty"`
	// NotRun marks a failure of a prerequisite or of the harness, which says nothing about this scenario's subject.
	NotRun bool `json:"not_run,omitempty"`
	// NeedsWorld marks a skip for want of namespaces.
	NeedsWorld bool `json:"needs_world,omitempty"`
	// KnownFailure is the reason that a known-failing list gives.
	KnownFailure string `json:"known_failure,omitempty"`
}

// Unexpected reports whether the result fails the run: a failure that is not known, or a known one that passed.
func (r Result) Unexpected() bool {
	return r.Status == Failed && r.KnownFailure == "" || r.Status == Passed && r.KnownFailure != ""
}

// UnexpectedPass reports whether the scenario passed although it is listed as known to fail.
func (r Result) UnexpectedPass() bool { return r.Status == Passed && r.Unexpected() }

// Counts tallies results.
type Counts struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

func (c *Counts) add(status Status) {
	switch status {
	case Passed:
		c.Passed++
	case Failed:
		c.Failed++
	case Skipped:
		c.Skipped++
	}
}

// Count tallies the results.
func Count(results []Result) Counts {
	var counts Counts
	for _, result := range results {
		counts.add(result.Status)
	}
	return counts
}

// The verdicts.
const (
	Conformant = "conformant"
	Partial    = "partial"
	Failing    = "failing"
	Untested   = "untested"
)

// Verdict judges one level on one basis.
type Verdict struct {
	Level   spec.Level `json:"level"`
	Basis   spec.Basis `json:"basis"`
	Verdict string     `json:"verdict"`
	// Total counts the suite's scenarios, selected or not.
	Total int `json:"total"`
	Counts
}

// Tally gives the count that matters: of the failures if there are any, and otherwise of the passes.
func (v Verdict) Tally() string {
	if v.Failed > 0 {
		return fmt.Sprintf("%d failed of %d", v.Failed, v.Total)
	}
	return fmt.Sprintf("%d of %d", v.Passed, v.Total)
}

// Conclude sorts the results, and fills in each verdict from them and its Total.
func (r *Report) Conclude() {
	slices.SortStableFunc(r.Results, func(a, b Result) int { return compareSources(a.Source, b.Source) })
	for i := range r.Verdicts {
		v := &r.Verdicts[i]
		v.Counts = Counts{}
		for _, result := range r.Results {
			if result.Level == v.Level && result.Basis == v.Basis {
				v.add(result.Status)
			}
		}
		v.Verdict = v.judge(v.Total)
	}
}

func (c Counts) judge(total int) string {
	switch {
	case c.Failed > 0:
		return Failing
	case c == Counts{}:
		return Untested
	case c.Passed < total:
		return Partial
	}
	return Conformant
}

// Requirement returns the requirement with the given id, or only that id if the report lacks it.
func (r *Report) Requirement(id string) spec.Requirement {
	if index := slices.IndexFunc(r.Requirements, func(q spec.Requirement) bool { return q.ID == id }); index >= 0 {
		return r.Requirements[index]
	}
	return spec.Requirement{ID: id}
}
