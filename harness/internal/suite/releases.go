package suite

import (
	"slices"

	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/spec/release"
)

// For returns the part of the suite that holds in one release of grith.
func (s *Suite) For(r release.Release) *Suite {
	part := &Suite{Spec: s.Spec.For(r), Digest: s.Digest, drivingRows: s.drivingRows}
	for _, scenario := range s.Scenarios {
		if scenario.Span.Holds(r) {
			part.Scenarios = append(part.Scenarios, scenario)
		} else {
			part.otherReleases = append(part.otherReleases, scenario)
		}
	}
	return part
}

// Gap is a MUST requirement that holds in a release in which no scenario names it.
type Gap struct {
	spec.Requirement
	Release release.Release
}

// Gaps returns each requirement that lacks a scenario, with the first release in which it does.
func (s *Suite) Gaps() []Gap {
	var gaps []Gap
	reported := map[string]bool{}
	for _, r := range release.All() {
		for _, requirement := range s.For(r).Uncovered() {
			if !reported[requirement.ID] {
				gaps, reported[requirement.ID] = append(gaps, Gap{requirement, r}), true
			}
		}
	}
	return gaps
}

// widen has an example hold for the releases of a further row that it stands for.
func (s *Suite) widen(id string, span release.Span) {
	scenario := &s.Scenarios[slices.IndexFunc(s.Scenarios, func(other Scenario) bool { return other.ID == id })]
	scenario.Span = scenario.Span.Cover(span)
}
