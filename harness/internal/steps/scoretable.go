package steps

import (
	"fmt"
	"strings"

	"github.com/cucumber/godog"

	"grith-conformance/harness/internal/suite/spec"
)

var scoreTableSteps = []Definition{
	{"the filter {string} scores the call {json} like this:", spec.Scoring,
		"The table's columns are `score` and `each of`: values between `, `, each of which is put for `${each}` and tested.", checkEach(testCall)},
	{"the filter {string} scores the evaluated call {json} like this:", spec.Daemon,
		"The same, but each value is evaluated in a new session.", checkEach(evaluateAfresh)},
	{"each new session starts with the call {json}", spec.Daemon,
		"Sets the call, which may hold `${each}` too, that comes first in those sessions.", setOpeningCall},
}

// scoreTable is what the tables of one scenario share.
type scoreTable struct {
	// item is what stands for ${each} in the call being scored.
	opening, item string
	sessions      int
}

func setOpeningCall(s *Scenario, call string) error {
	stateOf[scoreTable](s).opening = call
	return nil
}

// evaluateAfresh evaluates a call in a new session, after the opening call if there is one.
func evaluateAfresh(s *Scenario, call string) error {
	table := stateOf[scoreTable](s)
	table.sessions++
	stateOf[scoring](s).session = fmt.Sprint("table ", table.sessions)
	if table.opening != "" {
		if err := inShorthand(evaluateCall)(s, withEach(table.opening, table.item)); err != nil {
			return err
		}
	}
	return evaluateCall(s, call)
}

func withEach(call, value string) string { return strings.ReplaceAll(call, "${each}", value) }

// checkEach is checkTable for a table whose rows share the step's call.
func checkEach(score scorer) func(*Scenario, string, string, *godog.Table) error {
	return func(s *Scenario, filter, call string, table *godog.Table) error {
		rows := s.cells(table)
		for i, row := range rows {
			rows[i] = append([]string{call}, row...)
		}
		rows[0][0] = "call"
		return checkTable(s, filter, rows, score)
	}
}
