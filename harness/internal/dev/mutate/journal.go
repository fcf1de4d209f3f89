package mutate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/spec"
)

// Result is what came of one mutant.
type Result struct {
	Kind Kind
	Name string
	// Key changes with the mutant's files.
	Key string
	// Where is the file and line of the change.
	Where string
	// Built is false for a generated mutant that does not compile, which does not count.
	Built bool
	// CaughtBy is the id of the scenario that failed, whose Basis and Fingerprint follow.
	CaughtBy    string
	Basis       spec.Basis
	Fingerprint string
	// Passed holds the fingerprints of the scenarios that noticed nothing.
	Passed []string
	// Unfair lists the documented scenarios that a variant did not pass.
	Unfair []string
}

// journal keeps results as they come, so that a run can resume. Deleting its folder starts afresh.
type journal struct {
	path  string
	known map[string]Result

	mu     sync.Mutex // guards caught
	caught map[catch]float64
}

// A catch is a scenario that failed for a change to a file.
type catch struct{ file, scenario string }

func (j *journal) note(result Result) {
	j.mu.Lock()
	defer j.mu.Unlock()
	file, _, _ := strings.Cut(result.Where, ":")
	j.caught[catch{file, result.CaughtBy}]++
}

// catches weighs a scenario's earlier catches in a file like a short hint.
func (j *journal) catches(file, scenario string) float64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return min(6*j.caught[catch{file, scenario}], 12)
}

func openJournal(dir string) (*journal, error) {
	j := &journal{path: filepath.Join(dir, "results.jsonl"), known: map[string]Result{}, caught: map[catch]float64{}}
	content, _ := os.ReadFile(j.path)
	for line := range bytes.Lines(content) {
		// An interrupted run may have left half a line.
		if result := (Result{}); json.Unmarshal(line, &result) == nil {
			j.known[result.Key] = result
			j.note(result)
		}
	}
	return j, os.MkdirAll(dir, 0o755)
}

func (j *journal) add(result Result) error {
	j.note(result)
	file, err := os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(result), file.Close())
}

// resume returns what is known of a mutant whose files have not changed, and the scenarios that have yet to be tried.
func (c *Campaign) resume(m Mutant, scenarios []suite.Scenario) (Result, []suite.Scenario) {
	key := digest(fmt.Sprint(m.Name, m.Files))
	earlier := c.journal.known[key]
	result := Result{Kind: m.Kind, Name: m.Name, Key: key, Where: fmt.Sprintf("%s:%d", m.file, m.line), Built: earlier.Built, Passed: earlier.Passed}
	caughtStill := slices.ContainsFunc(c.Scenarios, func(s suite.Scenario) bool {
		return c.fingerprints[s.ID] == earlier.Fingerprint && s.Basis == earlier.Basis &&
			(m.Kind != Faults || slices.Contains(s.Requirements, m.Requirement))
	})
	if caughtStill {
		return earlier, nil
	}
	return result, slices.DeleteFunc(scenarios, func(s suite.Scenario) bool { return slices.Contains(earlier.Passed, c.fingerprints[s.ID]) })
}
