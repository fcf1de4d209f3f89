package suite

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"grith-conformance/harness/internal/suite/spec"
)

// slowDeadline bounds a @slow scenario that has no @deadline tag.
const slowDeadline = 120 * time.Second

// itemAllowance is added to a deadline for each item in the scenario's tables. An item is often one `proxy test`, for
// which an implementation may compile some 1,600 patterns.
const itemAllowance = 2 * time.Second

func (s *taggedScenario) applyTags(requirements *spec.Spec) error {
	s.Level, s.Basis, s.Deadline = spec.Scoring, spec.Documented, DefaultDeadline
	if s.Slow = slices.Contains(s.tags, "slow"); s.Slow {
		s.Deadline = slowDeadline
	}
	for _, tag := range s.tags {
		var err error
		switch name, value, _ := strings.Cut(tag, ":"); name {
		case "slow", "table", "where":
		case "world":
			s.NeedsWorld = true
		case "needs":
			s.Programs = append(s.Programs, value)
		case "arch":
			s.Arch = value
		case "since", "until":
			err = s.Span.Narrow(name, value)
		case "deadline":
			s.Deadline, err = time.ParseDuration(value)
		default:
			err = s.addRequirement(requirements, tag)
		}
		if err != nil {
			return fmt.Errorf("@%s: %w", tag, err)
		}
	}
	if len(s.Span.Releases()) == 0 {
		return fmt.Errorf("by its tags and requirements, the scenario holds only %s, which no release is", s.Span)
	}
	s.Deadline += itemAllowance * time.Duration(s.tableItems())
	return nil
}

// tableItems counts the rows of the steps' tables, and the further items of a cell that lists several.
func (s *Scenario) tableItems() (count int) {
	for _, step := range s.Steps {
		for _, row := range step.Table[min(1, len(step.Table)):] {
			count += 1 + strings.Count(strings.Join(row, "|"), ", ")
		}
	}
	return count
}

func (s *taggedScenario) addRequirement(requirements *spec.Spec, id string) error {
	requirement, found := requirements.Find(id)
	switch {
	case !found:
		return fmt.Errorf("no such requirement or tag")
	case slices.Contains(s.Requirements, id):
		return nil
	case len(s.Requirements) > 0 && requirement.Basis != s.Basis:
		return fmt.Errorf("is %s, but %s is %s: a scenario has one basis", requirement.Basis, s.Requirements[0], s.Basis)
	}
	s.Requirements, s.Basis = append(s.Requirements, id), requirement.Basis
	s.Span = s.Span.Intersect(requirement.Span)
	if requirement.Level.Above(s.Level) {
		s.Level = requirement.Level
	}
	return nil
}
