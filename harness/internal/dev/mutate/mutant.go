// Package mutate measures the suite: it builds wrong references that the scenarios must catch, and right ones that they
// must pass. It reads the reference only as source text, and judges each build as a black box.
package mutate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/internal/tomlsource"
)

// Kind is a family of mutants.
type Kind string

// The kinds.
const (
	// Faults are wrong implementations written out by name, each against one requirement.
	Faults Kind = "faults"
	// Rules lack one row of a rule table, or have one score changed.
	Rules Kind = "rules"
	// Generated have one operator, constant, condition or statement changed.
	Generated Kind = "generated"
	// Variants differ only where the docs are silent.
	Variants Kind = "variants"
)

// Kinds lists them in the order in which they are run.
var Kinds = []Kind{Faults, Rules, Generated, Variants}

// ledgerDir holds the named mutants, and what is known of the others.
const ledgerDir = "fixtures/mutants"

// Mutant is the reference with some files changed.
type Mutant struct {
	Kind Kind
	Name string
	// Requirement is what a named fault breaks.
	Requirement string
	// Files maps a path in the checkout to its changed content.
	Files map[string]string

	// file, line and column say where a generated mutant differs; a changed rule table has only its file.
	file         string
	line, column int
	// guard is the same change behind a switch, or nil.
	guard guard
	// hints are texts by which to guess the scenarios that are about a changed rule.
	hints []string
}

// namedMutant is an entry of a file in the ledger.
type namedMutant struct {
	Name, Requirement string
	// Why says how it is that no scenario can observe the mutant.
	Why   string
	Edits []struct{ File, Old, New string }
}

func readLedger(root, pattern string) ([]namedMutant, error) {
	paths, err := filepath.Glob(filepath.Join(root, ledgerDir, pattern))
	if err != nil {
		return nil, err
	}
	var all []namedMutant
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var file struct{ Mutant []namedMutant }
		if err := toml.Unmarshal(content, &file); err != nil {
			return nil, tomlsource.Locate(path, err)
		}
		all = append(all, file.Mutant...)
	}
	return all, nil
}

// Named reads the faults or the variants of the checkout at root. Those whose edits no longer apply are in the error.
func Named(root string, kind Kind) ([]Mutant, error) {
	entries, err := readLedger(root, string(kind)+"/*.toml")
	problems := []error{err}
	var mutants []Mutant
	for _, entry := range entries {
		files, err := entry.apply(root)
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", entry.Name, err))
			continue
		}
		mutants = append(mutants, Mutant{Kind: kind, Name: entry.Name, Requirement: entry.Requirement, Files: files})
	}
	return mutants, errors.Join(problems...)
}

func (m namedMutant) apply(root string) (map[string]string, error) {
	files := map[string]string{}
	for _, edit := range m.Edits {
		if _, read := files[edit.File]; !read {
			content, err := os.ReadFile(filepath.Join(root, edit.File))
			if err != nil {
				return nil, err
			}
			files[edit.File] = string(content)
		}
		if count := strings.Count(files[edit.File], edit.Old); count != 1 {
			return nil, fmt.Errorf("%q occurs %d times in %s, not once", edit.Old, count, edit.File)
		}
		files[edit.File] = strings.Replace(files[edit.File], edit.Old, edit.New, 1)
	}
	if len(files) == 0 {
		return nil, errors.New("it has no edit")
	}
	return files, nil
}

// readUnobservable maps the name of each mutant that no scenario could catch to the reason.
func readUnobservable(root string) (map[string]string, error) {
	entries, err := readLedger(root, "unobservable/*.toml")
	reasons := map[string]string{}
	for _, entry := range entries {
		reasons[entry.Name] = entry.Why
	}
	return reasons, err
}

// splice is one change to a source text.
type splice struct {
	start, end  int
	replacement string
}

func (s splice) applyTo(source string) string {
	return source[:s.start] + s.replacement + source[s.end:]
}

// uniqueNames numbers the second and later mutants of one name.
type uniqueNames map[string]int

func (u uniqueNames) of(name string) string {
	if u[name]++; u[name] > 1 {
		return fmt.Sprintf("%s #%d", name, u[name])
	}
	return name
}
