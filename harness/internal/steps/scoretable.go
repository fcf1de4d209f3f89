package steps

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"grith-conformance/harness/internal/spec"
)

var scoreTableSteps = []Definition{
	{"the filter {string} scores the call {json} like this:", spec.Scoring,
		"The table's columns are `score` and `each of`: values between `, `, each of which is put for `${each}` and tested.", testEach},
	{"the filter {string} scores the evaluated call {json} like this:", spec.Daemon,
		"The same, but each value is evaluated in a new session.", evaluateEach},
	{"each new session starts with the call {json}", spec.Daemon,
		"Sets the call, which may hold `${each}` too, that comes first in those sessions.", setOpeningCall},
}

// scoreTable is what the tables of one scenario share.
type scoreTable struct {
	opening  string
	sessions int
}

func setOpeningCall(s *Scenario, a Args) error {
	stateOf[scoreTable](s).opening = a.Text(0)
	return nil
}

func testEach(s *Scenario, a Args) error {
	return checkEach(s, a, func(value string) error {
		return testCall(s, Args{values: []string{withEach(a.Text(1), value)}})
	})
}

func evaluateEach(s *Scenario, a Args) error {
	table := stateOf[scoreTable](s)
	return checkEach(s, a, func(value string) error {
		table.sessions++
		stateOf[scoring](s).session = fmt.Sprint("table ", table.sessions)
		if table.opening != "" {
			if err := s.evaluate(withEach(table.opening, value)); err != nil {
				return err
			}
		}
		return s.evaluate(withEach(a.Text(1), value))
	})
}

func withEach(call, value string) string { return strings.ReplaceAll(call, "${each}", value) }

// checkEach reports every value that scores wrongly, not just the first.
func checkEach(s *Scenario, a Args, score func(value string) error) error {
	if len(a.Table) < 2 || !slices.Equal(a.Table[0], []string{"score", "each of"}) {
		return errors.New("the table needs the header | score | each of | and at least one row")
	}
	var problems []error
	for _, row := range a.Table[1:] {
		if _, err := strconv.ParseFloat(row[0], 64); err != nil {
			return fmt.Errorf("%q is not a score", row[0])
		}
		for value := range strings.SplitSeq(row[1], ", ") {
			if err := score(value); err != nil {
				return fmt.Errorf("for %.80s: %w", value, err)
			}
			if err := onVerdict(checkFilterScore)(s, Args{values: []string{a.Text(0), "scores", row[0]}}); err != nil {
				problems = append(problems, fmt.Errorf("for %.80s, %w", value, err))
			}
		}
	}
	return errors.Join(problems...)
}
