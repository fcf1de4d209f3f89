package judge

import (
	"context"
	"fmt"
	"slices"

	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/spec"
)

// prerequisite is the least that an implementation must do for the scenarios of a level to tell anything.
type prerequisite struct {
	level spec.Level
	title string
	steps []string
}

const prerequisiteSource = "built in"

var prerequisites = []prerequisite{
	{spec.Scoring, "`proxy test` prints a report", []string{
		"I test the call " + drive.HarmlessCall,
		`the score is at most 1000`,
	}},
	{spec.Daemon, "`daemon start` brings up a daemon", []string{`the daemon is running`}},
	{spec.Supervisor, "`exec` runs its target", []string{
		`the daemon is running`,
		"I run `grith exec -- /bin/sh -c ': > ran'`",
		`the file "ran" exists`,
	}},
}

// Unblocked tries the prerequisite of each level among scenarios. It passes each broken one to explain, once, and a
// failure for every scenario of that level to record. It returns the other scenarios.
func (j *Judge) Unblocked(ctx context.Context, scenarios []suite.Scenario, explain, record func(report.Result)) ([]suite.Scenario, error) {
	for _, p := range prerequisites {
		atLevel := func(s suite.Scenario) bool { return s.Level == p.level }
		if !slices.ContainsFunc(scenarios, atLevel) {
			continue
		}
		probe, err := p.scenario()
		if err != nil {
			return nil, err
		}
		result := j.One(ctx, probe)
		if result.Status != report.Failed || ctx.Err() != nil {
			continue
		}
		explain(result)
		for _, scenario := range scenarios {
			if !atLevel(scenario) {
				continue
			}
			blocked, skipped := j.skip(scenario)
			if !skipped {
				blocked = newResult(scenario, report.Failed, fmt.Sprintf("a prerequisite of the %s level is broken: %s", p.level, p.title))
				blocked.NotRun = true
			}
			record(blocked)
		}
		scenarios = slices.DeleteFunc(slices.Clone(scenarios), atLevel)
	}
	return scenarios, nil
}

func (p prerequisite) scenario() (suite.Scenario, error) {
	probes := []suite.Scenario{{
		ID: "prerequisite/" + string(p.level), Title: p.title, Source: prerequisiteSource, Level: p.level, Deadline: suite.DefaultDeadline,
	}}
	for _, text := range p.steps {
		probes[0].Steps = append(probes[0].Steps, suite.Step{Keyword: "*", Text: text})
	}
	err := steps.NewBinder().Bind(probes)
	return probes[0], err
}
