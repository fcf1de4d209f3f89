// Package judge runs scenarios against an implementation, each in a world of its own.
package judge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/drive/rules"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/world"
)

// grace lets a scenario report its own missed deadline, with a transcript, before its world is ended.
const grace = 5 * time.Second

// DefaultJobs exceeds the number of cores, since a scenario spends much of its time waiting.
func DefaultJobs() int { return 3 * runtime.NumCPU() }

// Judge holds what all the scenarios of a run share.
type Judge struct {
	Target target.Target
	// Rules is what the target's folder of rule files holds.
	Rules rules.Folder
	// SuiteDir is the absolute path of a checkout whose fixtures replace the embedded ones.
	SuiteDir string
	// NoWorld is why this machine cannot make worlds, or nil.
	NoWorld error
}

// Run judges the scenarios, jobs at a time, and passes each result to record, one at a time. The @slow ones start at
// once, to idle beside the rest. When ctx ends, the scenarios that had not finished get no result.
func (j *Judge) Run(ctx context.Context, scenarios []suite.Scenario, jobs int, record func(report.Result)) {
	var recording sync.Mutex
	run := func(scenario suite.Scenario) {
		if result := j.One(ctx, scenario); ctx.Err() == nil {
			recording.Lock()
			defer recording.Unlock()
			record(result)
		}
	}
	var slow sync.WaitGroup
	for _, scenario := range scenarios {
		if scenario.Slow {
			slow.Go(func() { run(scenario) })
		}
	}
	var quick errgroup.Group
	quick.SetLimit(jobs)
	for _, scenario := range scenarios {
		if !scenario.Slow && ctx.Err() == nil {
			quick.Go(func() error { run(scenario); return nil })
		}
	}
	_ = quick.Wait() // no job returns an error
	slow.Wait()
}

// One judges one scenario.
func (j *Judge) One(ctx context.Context, scenario suite.Scenario) report.Result {
	if result, skipped := j.skip(scenario); skipped {
		return result
	}
	started := time.Now()
	ctx, cancel := timescale.WithTimeout(ctx, scenario.Deadline+grace)
	defer cancel()
	outcome, err := steps.Task.Run(ctx, j.WorldOptions(), steps.Job{Scenario: scenario, Target: j.Target, SuiteDir: j.SuiteDir})
	result := newResult(scenario, outcome.Status, outcome.Message)
	result.Step, result.Cause, result.Transcript, result.NeedsWorld = outcome.Step, outcome.Cause, outcome.Transcript, outcome.NeedsWorld
	result.Seconds = time.Since(started).Round(time.Millisecond).Seconds()
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		outlived := fmt.Errorf("the scenario outlived its deadline of %s", timescale.Stretch(scenario.Deadline))
		result.Status, result.Message = report.Failed, timescale.Explain(timescale.Missed(outlived))
	case err != nil:
		result.Status, result.Message, result.NotRun = report.Failed, err.Error(), true
	case result.NeedsWorld:
		result.Message = j.wantOfWorld()
	case result.Status == report.Failed && scenario.Source == prerequisiteSource:
		result.Step, result.Message = "", result.Message+j.Target.AdviseOnMissing(result.Transcript)
	case result.Status == report.Failed:
		result.Message += j.Target.AdviseOnHidden(result.Transcript)
	}
	return result
}

// Shell prepares a scenario's world, and opens a shell in it.
func (j *Judge) Shell(ctx context.Context, scenario suite.Scenario) error {
	if result, skipped := j.skip(scenario); skipped {
		return errors.New(result.Message)
	}
	options := j.WorldOptions()
	options.Stdin, options.Stdout, options.Stderr = os.Stdin, os.Stdout, os.Stderr
	outcome, err := steps.Task.Run(ctx, options, steps.Job{Scenario: scenario, Target: j.Target, SuiteDir: j.SuiteDir, Shell: true})
	if err == nil && outcome.Status != report.Passed {
		return fmt.Errorf("preparing the world: %s\n%s", outcome.Step, report.Plain(outcome.Message+"\n"+outcome.Transcript))
	}
	return err
}

// WorldOptions describes the world in which this judge runs its target.
func (j *Judge) WorldOptions() world.Options {
	options := j.Target.World()
	options.Scratch = j.NoWorld != nil
	if j.SuiteDir != "" {
		options.Expose = append(options.Expose, j.SuiteDir+"/fixtures")
	}
	return options
}

func (j *Judge) skip(scenario suite.Scenario) (report.Result, bool) {
	if scenario.Arch != "" && scenario.Arch != runtime.GOARCH {
		return newResult(scenario, report.Skipped, "only for "+scenario.Arch), true
	}
	if j.NoWorld == nil || !scenario.NeedsWorld && scenario.Level != spec.Supervisor {
		return report.Result{}, false
	}
	result := newResult(scenario, report.Skipped, j.wantOfWorld())
	result.NeedsWorld = true
	return result, true
}

func (j *Judge) wantOfWorld() string {
	return fmt.Sprintf("this machine cannot make a world: %v", j.NoWorld)
}

func newResult(s suite.Scenario, status report.Status, message string) report.Result {
	return report.Result{
		ID: s.ID, Title: s.Title, Source: s.Source, Level: s.Level, Basis: s.Basis, Requirements: s.Requirements,
		Status: status, Message: message,
	}
}
