package mutate

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/harness/internal/suite/spec"
)

// Summary tallies the results of one kind.
type Summary struct {
	Kind                                    Kind
	Total, Caught, Documented, Unobservable int
	// Unexplained counts the wrong mutants whose fate contradicts the ledger, and the variants that failed.
	Unexplained int
}

// Add counts a result, and returns the line that shows it.
func (s *Summary) Add(r Result, unobservable map[string]string) string {
	if !r.Built {
		return ""
	}
	s.Total++
	switch {
	case r.Kind == Variants && len(r.Unfair) == 0:
		return fmt.Sprintf("passed        %s\n", r.Name)
	case r.Kind == Variants:
		s.Unexplained++
		return fmt.Sprintf("UNFAIR TO     %s: %q\n", r.Name, r.Unfair)
	case r.CaughtBy != "":
		s.Caught++
		if r.Basis == spec.Documented {
			s.Documented++
		}
		if unobservable[r.Name] != "" {
			s.Unexplained++
			return fmt.Sprintf("OBSERVABLE    %s, by %s; take it off the ledger\n", r.Name, r.CaughtBy)
		}
		return fmt.Sprintf("caught        %s, by %s\n", r.Name, r.CaughtBy)
	case unobservable[r.Name] != "" && r.Kind != Faults:
		s.Unobservable++
		return fmt.Sprintf("unobservable  %s\n", r.Name)
	}
	s.Unexplained++
	return fmt.Sprintf("SURVIVED      %s  (%s, %d scenarios tried)\n", r.Name, r.Where, len(r.Passed))
}

func (s Summary) String() string {
	if s.Kind == Variants {
		return fmt.Sprintf("%s: %d of %d pass every documented scenario", s.Kind, s.Total-s.Unexplained, s.Total)
	}
	return fmt.Sprintf("%s: %s caught, %d of them by a documented scenario. Of the rest, %d are listed as beyond any scenario's reach",
		s.Kind, percent(s.Caught, s.Total), s.Documented, s.Unobservable)
}

// Meets reports whether all is as it must be. The generated mutants must reach the raw rate in baseline.toml, which may
// only be raised; of every other kind, none may be unexplained.
func (s Summary) Meets(root string) (bool, error) {
	if s.Kind != Generated {
		return s.Unexplained == 0, nil
	}
	content, err := os.ReadFile(filepath.Join(root, ledgerDir, "baseline.toml"))
	if err != nil {
		return false, err
	}
	var baseline struct {
		Percent float64 `toml:"generated_caught_percent"`
	}
	err = toml.Unmarshal(content, &baseline)
	return 100*float64(s.Caught) >= baseline.Percent*float64(s.Total), err
}
