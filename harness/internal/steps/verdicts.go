package steps

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"grith-conformance/harness/internal/drive/verdict"
	"grith-conformance/harness/internal/suite/spec"
)

var verdictSteps = []Definition{
	{"the decision (is|is not) {string}", spec.Scoring, "`ALLOW`, `QUEUE` or `DENY`, or with its priority: `QUEUE (Medium)`.", onVerdict("decision", checkDecision)},
	{"the score (is|is above|is at most) {number}", spec.Scoring, "The composite score.", onVerdict("score", checkScore)},
	{"the meta-rules add {number}", spec.Scoring, "What the composite score has beyond the sum of the filters.", onVerdict("meta-rules", checkAdjustment)},
	{"the reason (is|contains) {string}", spec.Scoring, "The decision's reason.", onVerdict("reason", checkReason)},
	{"the filter {string} (scores|scores at least|scores less than) {number}", spec.Scoring, "It must have run.", onVerdict("filter", checkFilterScore)},
	{"the filter {string} (fires|does not fire|did not run)", spec.Scoring, "One that does not fire must have run.", onVerdict("filter", checkFiring)},
	{"the filter {string} (says|has the severity|names the rule) {string}", spec.Scoring,
		"`says` looks for a part of the message. Only an evaluation names rules.", onVerdict("filter", checkFinding)},
	{"{int} filters ran", spec.Scoring, "Counts the lines of the breakdown.", onVerdict("filter count", checkFilterCount)},
	{"the filters that ran are {string}", spec.Scoring, "Their names in order, with commas between.", onVerdict("filter order", checkFilterOrder)},
}

func onVerdict(subject string, check func(*scoring, Args) error) func(*Scenario, Args) error {
	return func(s *Scenario, a Args) error {
		if s.rehearsal != nil {
			return s.rehearsal.expect(subject, a.values)
		}
		state := stateOf[scoring](s)
		switch {
		case state.verdict == nil:
			return errors.New("no call has been tested or evaluated")
		case state.unreadable != nil:
			return state.unreadable
		}
		return check(state, a)
	}
}

func checkDecision(c *scoring, a Args) error {
	same := a.Text(1) == c.verdict.Decision || a.Text(1) == c.verdict.Label()
	if decision, _, _ := strings.Cut(a.Text(1), " "); !slices.Contains([]string{verdict.Allow, verdict.Queue, verdict.Deny}, decision) {
		return fmt.Errorf("%q is not a decision; want ALLOW, QUEUE or DENY", a.Text(1))
	}
	return expect(same == (a.Text(0) == "is"), "the decision", strings.TrimPrefix(a.Text(0)+" "+a.Text(1), "is "), c.verdict.Label())
}

func checkScore(c *scoring, a Args) error {
	return c.compareScore("the score", c.verdict.Score, a.Text(0), a.Number(1))
}

func checkAdjustment(c *scoring, a Args) error {
	adjustment := c.verdict.Score
	for _, filter := range c.verdict.Filters {
		adjustment -= filter.Score
	}
	return c.compareScore("the score less the sum of the filters", adjustment, "is", a.Number(0))
}

func (c *scoring) compareScore(what string, got float64, relation string, want float64) error {
	// Sums differ in their last bits with the order of addition, and a printed score has been rounded.
	tolerance := 1e-6
	if c.printed {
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

func checkReason(c *scoring, a Args) error {
	return compareText("the reason", c.verdict.Reason, a.Text(0), a.Text(1))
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
	if index < 0 {
		return verdict.Filter{}, fmt.Errorf("the filter %q did not run; these did: %s", name, strings.Join(c.filterNames(), ", "))
	}
	return c.verdict.Filters[index], nil
}

func checkFilterScore(c *scoring, a Args) error {
	filter, err := c.filter(a.Text(0))
	if err != nil {
		return err
	}
	return c.compareScore("the filter "+filter.Name, filter.Score, a.Text(1), a.Number(2))
}

func checkFiring(c *scoring, a Args) error {
	filter, err := c.filter(a.Text(0))
	got := "does not fire"
	switch {
	case len(c.verdict.Filters) == 0:
		return errors.New("the verdict lists no filter at all")
	case err != nil:
		got = "did not run"
	case filter.Fired:
		got = "fires"
	}
	return expect(got == a.Text(1), "the filter "+a.Text(0), a.Text(1), strings.TrimSuffix(got+": "+filter.Message, ": "))
}

func checkFinding(c *scoring, a Args) error {
	filter, err := c.filter(a.Text(0))
	switch {
	case err != nil:
		return err
	case !filter.Fired:
		return fmt.Errorf("the filter %q did not fire", filter.Name)
	case a.Text(1) == "says":
		return compareText("the message of "+filter.Name, filter.Message, "contains", a.Text(2))
	case a.Text(1) == "names the rule":
		return compareText("the rule of "+filter.Name, filter.Rule, "is", a.Text(2))
	}
	return compareText("the severity of "+filter.Name, filter.Severity, "is", strings.ToLower(a.Text(2)))
}

func checkFilterCount(c *scoring, a Args) error {
	return compareInt("the number of filters that ran", len(c.verdict.Filters), "is", a.Int(0))
}

func checkFilterOrder(c *scoring, a Args) error {
	return compareText("the filters that ran", strings.Join(c.filterNames(), "\n"), "is", strings.ReplaceAll(a.Text(0), ", ", "\n"))
}
