package steps

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	gocmp "github.com/google/go-cmp/cmp"

	"grith-conformance/harness/internal/drive/verdict"
	"grith-conformance/harness/internal/suite/spec"
)

var verdictSteps = []Definition{
	{"the decision (is|is not) {string}", spec.Scoring, "`ALLOW`, `QUEUE` or `DENY`, or with its priority: `QUEUE (Medium)`.", expectDecision},
	{"the score (is|is above|is at most) {number}", spec.Scoring, "The composite score.", expectScore},
	{"the meta-rules add {number}", spec.Scoring, "What the composite score has beyond the sum of the filters.", expectAdjustment},
	{"the reason (is|contains) {string}", spec.Scoring, "The decision's reason.", expectReason},
	{"the filter {string} (scores|scores at least|scores less than) {number}", spec.Scoring, "It must have run.", expectFilterScore},
	{"the filter {string} (fires|does not fire|did not run)", spec.Scoring, "One that does not fire must have run.", expectFiring},
	{"the filter {string} (says|has the severity|names the rule) {string}", spec.Scoring,
		"`says` looks for a part of the message. Only an evaluation names rules.", expectFinding},
	{"{int} filters ran", spec.Scoring, "Counts the lines of the breakdown.", expectFilterCount},
	{"the filters that ran are {string}", spec.Scoring, "Their names in order, with commas between.", expectFilterOrder},
	{"the filters that ran are:", spec.Scoring, "The same, over several lines.", expectFilterOrder},
}

// onVerdict checks the latest verdict or, in a rehearsal, notes what the check stands for.
func (s *Scenario) onVerdict(e Expectation, check func(*scoring) error) error {
	switch state := stateOf[scoring](s); {
	case s.rehearsal != nil:
		return s.rehearsal.expect(e)
	case state.verdict == nil:
		return errors.New("no call has been tested or evaluated")
	case state.unreadable != nil:
		return state.unreadable
	default:
		return check(state)
	}
}

func expectDecision(s *Scenario, relation, want string) error {
	return s.onVerdict(Expectation{Subject: "decision", Relation: relation, Text: want}, func(c *scoring) error {
		if decision, _, _ := strings.Cut(want, " "); !slices.Contains([]string{verdict.Allow, verdict.Queue, verdict.Deny}, decision) {
			return fmt.Errorf("%q is not a decision; want ALLOW, QUEUE or DENY", want)
		}
		same := want == c.verdict.Decision || want == c.verdict.Label()
		return expect(same == (relation == "is"), "the decision", strings.TrimPrefix(relation+" "+want, "is "), c.verdict.Label())
	})
}

func expectScore(s *Scenario, relation string, want float64) error {
	return s.onVerdict(Expectation{Subject: "score", Relation: relation, Number: &want}, func(c *scoring) error {
		return c.compareScore("the score", c.verdict.Score, relation, want)
	})
}

func expectAdjustment(s *Scenario, want float64) error {
	return s.onVerdict(Expectation{Subject: "meta-rules", Relation: "is", Number: &want}, func(c *scoring) error {
		adjustment := c.verdict.Score
		for _, filter := range c.verdict.Filters {
			adjustment -= filter.Score
		}
		return c.compareScore("the score less the sum of the filters", adjustment, "is", want)
	})
}

func (c *scoring) compareScore(what string, got float64, relation string, want float64) error {
	// Sums differ in their last bits with the order of addition, and a printed score has been rounded.
	tolerance := 1e-6
	if c.printed != "" {
		tolerance += 0.05
	}
	holds := got > want-tolerance && got < want+tolerance
	switch _, comparison, _ := strings.Cut(relation, " "); comparison {
	case "above":
		holds = got > want && !holds
	case "less than":
		holds = got < want && !holds
	case "at least":
		holds = got > want || holds
	case "at most":
		holds = got < want || holds
	}
	return expect(holds, what, fmt.Sprintf("%s %v", relation, want), strconv.FormatFloat(got, 'f', -1, 64))
}

func expectReason(s *Scenario, relation, want string) error {
	return s.onVerdict(Expectation{Subject: "reason", Relation: relation, Text: want}, func(c *scoring) error {
		return compareText("the reason", c.verdict.Reason, relation, want)
	})
}

func (c *scoring) filterNames() []string {
	var names []string
	for _, filter := range c.verdict.Filters {
		names = append(names, filter.Name)
	}
	return names
}

func (c *scoring) filter(name string) (verdict.Filter, error) {
	index := slices.Index(c.filterNames(), name)
	switch {
	case len(c.verdict.Filters) == 0 && c.printed != "":
		return verdict.Filter{}, verdict.Unrecognised("line for any filter", c.printed)
	case len(c.verdict.Filters) == 0:
		return verdict.Filter{}, errors.New("the verdict lists no filter at all")
	case index < 0:
		return verdict.Filter{}, fmt.Errorf("the filter %q did not run; these did: %s", name, strings.Join(c.filterNames(), ", "))
	}
	return c.verdict.Filters[index], nil
}

func expectFilterScore(s *Scenario, name, relation string, want float64) error {
	return s.onVerdict(Expectation{Subject: "filter", Filter: name, Relation: relation, Number: &want}, func(c *scoring) error {
		filter, err := c.filter(name)
		return cmp.Or(err, c.compareScore("the filter "+name, filter.Score, relation, want))
	})
}

func expectFiring(s *Scenario, name, want string) error {
	return s.onVerdict(Expectation{Subject: "filter", Filter: name, Relation: want}, func(c *scoring) error {
		filter, err := c.filter(name)
		got := "does not fire"
		switch {
		case len(c.verdict.Filters) == 0:
			return err
		case err != nil:
			got = "did not run"
		case filter.Fired:
			got = "fires"
		}
		return expect(got == want, "the filter "+name, want, strings.TrimSuffix(got+": "+filter.Message, ": "))
	})
}

func expectFinding(s *Scenario, name, relation, want string) error {
	return s.onVerdict(Expectation{Subject: "filter", Filter: name, Relation: relation, Text: want}, func(c *scoring) error {
		switch filter, err := c.filter(name); {
		case err != nil:
			return err
		case !filter.Fired:
			return fmt.Errorf("the filter %q did not fire", name)
		case relation == "says":
			return compareText("the message of "+name, filter.Message, "contains", want)
		case relation == "names the rule":
			return compareText("the rule of "+name, filter.Rule, "is", want)
		default:
			return compareText("the severity of "+name, filter.Severity, "is", strings.ToLower(want))
		}
	})
}

func expectFilterCount(s *Scenario, want int) error {
	return s.onVerdict(Expectation{Subject: "filter count", Relation: "is", Number: new(float64(want))}, func(c *scoring) error {
		return compareInt("the number of filters that ran", len(c.verdict.Filters), "is", want)
	})
}

func expectFilterOrder(s *Scenario, want string) error {
	want = strings.Join(strings.Fields(want), " ")
	return s.onVerdict(Expectation{Subject: "filter order", Relation: "is", Text: want}, func(c *scoring) error {
		if difference := gocmp.Diff(strings.Split(want, ", "), c.filterNames()); difference != "" {
			return errors.New("the filters that ran (-expected +actual):\n" + difference)
		}
		return nil
	})
}
