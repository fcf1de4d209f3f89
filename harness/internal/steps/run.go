package steps

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"

	"github.com/cucumber/godog"

	conformance "grith-conformance"
	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/steps/hidepath"
	"grith-conformance/harness/internal/steps/phrase"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/world"
)

func init() { hidepath.Restore() }

// Job is one bound scenario, to be run against an implementation.
type Job struct {
	Scenario suite.Scenario
	Target   target.Target
	// SuiteDir holds the fixtures, when they are not the embedded ones. It must be exposed to the world.
	SuiteDir string
	// Shell runs only the leading Given steps, and then an interactive shell.
	Shell bool
}

// Outcome is what came of a job.
type Outcome struct {
	Status report.Status
	// Step is the line that failed or was skipped, and Message says why.
	Step, Message string
	Transcript    string
	// NeedsWorld marks a skip for want of namespaces.
	NeedsWorld bool
}

// Task runs a job.
var Task = world.Task[Job, Outcome]{Name: "scenario", Func: runJob}

func runJob(inside *world.Inside, job Job) (Outcome, error) {
	for _, program := range job.Scenario.Programs {
		if _, err := exec.LookPath(program); err != nil {
			return Outcome{Status: report.Skipped, Message: "needs " + program + ", installed under /usr or /opt or given by --expose"}, nil //nolint:nilerr // a skip
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	if !job.Shell {
		ctx, cancel = context.WithTimeout(ctx, job.Scenario.Deadline)
	}
	defer cancel()
	s := &Scenario{
		Driver: drive.New(inside, job.Target), ctx: ctx, patience: job.Scenario.Deadline / 2, files: job.files(),
		remembered: map[string]string{}, states: map[reflect.Type]any{},
	}
	if job.Shell {
		return s.openShell(job.Scenario)
	}
	return s.play(job.Scenario)
}

func (j Job) files() fs.FS {
	if j.SuiteDir == "" {
		return conformance.Files
	}
	return os.DirFS(j.SuiteDir)
}

// play hands godog the scenario alone, with only the definitions that it uses: every scenario is a process of its own,
// and cannot afford to parse the whole suite or compile the whole vocabulary.
func (s *Scenario) play(scenario suite.Scenario) (Outcome, error) {
	done := 0
	var failure error
	exitCode := godog.TestSuite{
		Options: &godog.Options{
			Format: "progress", Output: io.Discard, Strict: true,
			FeatureContents: []godog.Feature{{Name: scenario.Source, Contents: []byte(asFeature(scenario))}},
		},
		ScenarioInitializer: func(context *godog.ScenarioContext) {
			context.StepContext().After(firstError(&failure))
			for _, definition := range definitions() {
				if !slices.ContainsFunc(scenario.Steps, func(step suite.Step) bool { return step.Phrase == definition.Phrase }) {
					continue
				}
				pattern := phrase.Compile(definition.Phrase)
				context.Step(pattern.Regexp, func() error {
					if err := definition.run(s, argsOf(pattern, scenario.Steps[done], s.expand)); err != nil {
						return err
					}
					done++
					return nil
				})
			}
		},
	}.Run()
	switch {
	case failure != nil:
		return s.outcome(scenario.Steps[done], failure), nil //nolint:nilerr // a failed step is an outcome, not the harness's error
	case exitCode != 0 || done != len(scenario.Steps):
		return Outcome{}, fmt.Errorf("godog ran %d of %d steps and ended with status %d", done, len(scenario.Steps), exitCode)
	}
	return Outcome{Status: report.Passed}, nil
}

// asFeature gives each step the keyword *, which Gherkin accepts whatever language the feature was written in.
func asFeature(scenario suite.Scenario) string {
	text := "Feature: one scenario\nScenario: one scenario\n"
	for _, step := range scenario.Steps {
		text += "* " + step.Text + "\n"
	}
	return text
}

func firstError(into *error) godog.AfterStepHook {
	return func(ctx context.Context, _ *godog.Step, _ godog.StepResultStatus, err error) (context.Context, error) {
		if *into == nil {
			*into = err
		}
		return ctx, nil
	}
}

func (s *Scenario) outcome(step suite.Step, err error) Outcome {
	outcome := Outcome{Status: report.Failed, Step: step.Keyword + " " + step.Text, Message: err.Error()}
	outcome.NeedsWorld = errors.Is(err, world.ErrNeedsWorld)
	if _, skipped := errors.AsType[skip](err); skipped || outcome.NeedsWorld {
		outcome.Status = report.Skipped
	} else {
		outcome.Transcript = s.Transcript()
	}
	return outcome
}

func (s *Scenario) openShell(scenario suite.Scenario) (Outcome, error) {
	setup := slices.IndexFunc(scenario.Steps, func(step suite.Step) bool { return step.Keyword == "When" || step.Keyword == "Then" })
	if setup < 0 {
		setup = len(scenario.Steps)
	}
	var remaining strings.Builder
	for _, step := range scenario.Steps[setup:] {
		remaining.WriteString(step.Gherkin("  "))
	}
	scenario.Steps = scenario.Steps[:setup]
	if setup > 0 { // to godog, a scenario with no step is undefined
		if outcome, err := s.play(scenario); err != nil || outcome.Status != report.Passed {
			return outcome, err
		}
	}
	fmt.Printf("The world is prepared, and `grith` is the implementation. The scenario goes on:\n\n%s\nLeaving the shell ends the world.\n", remaining.String())
	if err := s.attachShell(); err != nil {
		return Outcome{}, err
	}
	return Outcome{Status: report.Passed}, nil
}
