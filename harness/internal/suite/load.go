package suite

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/textfile"
)

// Load reads the folders spec and features of fsys. It returns what is sound, beside an error for all that is not.
func Load(fsys fs.FS) (*Suite, error) {
	s := &Suite{}
	specErr := s.Spec.Load(fsys, "spec")
	return s, errors.Join(specErr, s.addFeatures(fsys, "features", "features", true))
}

// LoadOwn reads a team's own features from the folder dir. They may name the requirements of
// builtIn, those of Markdown files beside them, or none.
func LoadOwn(builtIn fs.FS, dir string) (*Suite, error) {
	s, fsys := &Suite{}, os.DirFS(dir)
	specErr := errors.Join(s.Spec.Load(builtIn, "spec"), s.Spec.Load(fsys, "."))
	return s, errors.Join(specErr, s.addFeatures(fsys, ".", dir, false))
}

func (s *Suite) addFeatures(fsys fs.FS, dir, label string, requirementNeeded bool) error {
	digest := sha256.New()
	var problems []error
	taken := map[string]string{}
	s.drivingRows = map[string]bool{}
	walkErr := fs.WalkDir(fsys, dir, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.EqualFold(path.Ext(name), ".feature") {
			return err
		}
		text, err := textfile.ReadFS(fsys, name)
		if err != nil {
			return err
		}
		relative := strings.TrimPrefix(name, dir+"/")
		fmt.Fprintf(digest, "%s\x00%s\x00", relative, text)
		parsed, err := parseFeature(path.Join(label, relative), strings.TrimSuffix(relative, path.Ext(name)), text, &s.Spec)
		problems = append(problems, err)
		beside := func(file string) (fs.File, error) { return fsys.Open(path.Join(path.Dir(name), file)) }
		if !requirementNeeded {
			// A team's files may lie outside the folder of its features.
			beside = func(file string) (fs.File, error) { return os.Open(path.Join(label, path.Dir(name), file)) }
		}
		// unused holds the Examples from a table of which no row has yet been of the scenario's basis.
		unused := map[string]bool{}
		for _, p := range parsed {
			err := p.applyTags(&s.Spec)
			if err == nil && p.tableRow != nil {
				// A scenario demands only the rows of its own basis and releases. Rows that agree in its columns share an example.
				p.Span = p.Span.Intersect(p.tableRow.Span)
				unfit := p.tableRow.Basis != p.Basis || len(p.Span.Releases()) == 0
				before, seen := unused[p.Source]
				if unused[p.Source] = unfit && (before || !seen); unfit {
					continue
				}
				if s.drivingRows[p.tableRow.Source] = true; taken[p.ID] == p.Source {
					s.widen(p.ID, p.Span)
					continue
				}
				fmt.Fprintf(digest, "%s\x00", p.ID)
			}
			switch {
			case err != nil:
			case requirementNeeded && len(p.Requirements) == 0:
				err = errors.New("the scenario names no requirement")
			case len(p.Steps) == 0:
				err = errors.New("the scenario has no step")
			case taken[p.ID] != "":
				err = fmt.Errorf("the title or example is the same as at %s", taken[p.ID])
			}
			if err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", p.Source, err))
				continue
			}
			taken[p.ID] = p.Source
			p.Beside = beside
			s.Scenarios = append(s.Scenarios, p.Scenario)
		}
		for _, source := range slices.Sorted(maps.Keys(unused)) {
			if unused[source] {
				problems = append(problems, fmt.Errorf("%s: no row of the table is of the scenario's basis and releases, so these examples would never run", source))
			}
		}
		return nil
	})
	s.Digest = fmt.Sprintf("%x", digest.Sum(nil))
	return errors.Join(append(problems, walkErr)...)
}

// Uncovered returns the MUST requirements that no scenario names.
func (s *Suite) Uncovered() []spec.Requirement {
	covered := s.ByRequirement()
	var uncovered []spec.Requirement
	for _, requirement := range s.Spec.Requirements {
		if requirement.Mandatory() && len(covered[requirement.ID]) == 0 {
			uncovered = append(uncovered, requirement)
		}
	}
	return uncovered
}

// ByRequirement maps each requirement's id to the scenarios that name it.
func (s *Suite) ByRequirement() map[string][]Scenario {
	scenarios := map[string][]Scenario{}
	for _, scenario := range s.Scenarios {
		for _, id := range scenario.Requirements {
			scenarios[id] = append(scenarios[id], scenario)
		}
	}
	return scenarios
}
