package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/cucumber/godog"

	conformance "grith-conformance"
	"grith-conformance/agents-sim/timescale"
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
	// Cause is the gist of Message, by which failures are grouped.
	Cause      string
	Transcript string
	// NeedsWorld marks a skip for want of namespaces.
	NeedsWorld bool
}

// Task runs a job.
var Task = world.Task[Job, Outcome]{Name: "scenario", Func: runJob}

func runJob(inside *world.Inside, job Job) (Outcome, error) {
	for _, program := range job.Scenario.Programs {
		if err := Unusable(program); err != nil {
			return Outcome{Status: report.Skipped, Message: fmt.Sprintf("needs %s, installed under /usr or /opt or given by --expose: %v", program, err)}, nil
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	if !job.Shell {
		ctx, cancel = timescale.WithTimeout(ctx, job.Scenario.Deadline)
	}
	defer cancel()
	s := &Scenario{
		Driver: drive.New(inside, job.Target), ctx: ctx, patience: job.Scenario.Deadline / 2, files: job.files(),
		attached: job.Scenario.Attached, remembered: map[string]string{}, states: map[reflect.Type]any{},
	}
	if job.Shell {
		return s.openShell(job.Scenario)
	}
	return s.play(job.Scenario, definitions())
}

func (j Job) files() fs.FS {
	if j.SuiteDir == "" {
		return conformance.Files
	}
	return os.DirFS(j.SuiteDir)
}

// play hands godog the scenario alone, with its example filled in, and only the definitions that it uses: every scenario
// is a process of its own, and cannot afford to parse the whole suite or compile the whole vocabulary.
func (s *Scenario) play(scenario suite.Scenario, vocabulary []Definition) (Outcome, error) {
	passed := 0
	var failure error
	exitCode := godog.TestSuite{
		Options: &godog.Options{
			Format: "progress", Output: io.Discard, Strict: true,
			FeatureContents: []godog.Feature{{Name: scenario.Source, Contents: []byte("Feature: " + scenario.ID + "\n" + scenario.Gherkin())}},
		},
		ScenarioInitializer: func(sc *godog.ScenarioContext) {
			sc.StepContext().After(func(ctx context.Context, _ *godog.Step, status godog.StepResultStatus, err error) (context.Context, error) {
				if failure = cmp.Or(failure, err); status == godog.StepPassed {
					passed++
				}
				return ctx, nil
			})
			for _, definition := range vocabulary {
				if usedBy(scenario)(definition) {
					s.define(sc, definition)
				}
			}
		},
	}.Run()
	switch {
	case failure != nil:
		return s.outcome(scenario.Steps[passed], failure), nil //nolint:nilerr // a failed step is an outcome, not the harness's error
	case exitCode != 0 || passed != len(scenario.Steps):
		return Outcome{}, fmt.Errorf("godog ran %d of %d steps and ended with status %d", passed, len(scenario.Steps), exitCode)
	}
	return Outcome{Status: report.Passed}, nil
}

func usedBy(scenario suite.Scenario) func(Definition) bool {
	return func(d Definition) bool {
		return slices.ContainsFunc(scenario.Steps, func(step suite.Step) bool { return step.Phrase == d.Phrase })
	}
}

// define gives godog a definition's function, bound to this scenario. Its strings are unquoted and their placeholders
// replaced only once godog has matched them, since a replaced value may hold quotes or line ends.
func (s *Scenario) define(sc *godog.ScenarioContext, definition Definition) {
	pattern, run := phrase.Compile(definition.Phrase), reflect.ValueOf(definition.run)
	signature := reflect.FuncOf(slices.Collect(run.Type().Ins())[1:], slices.Collect(run.Type().Outs()), false)
	sc.Step(pattern.Regexp, reflect.MakeFunc(signature, func(arguments []reflect.Value) []reflect.Value {
		for i, argument := range arguments {
			if argument.Kind() == reflect.String {
				arguments[i] = reflect.ValueOf(s.expand(pattern.Unquote(i, argument.String())))
			}
		}
		return run.Call(slices.Insert(arguments, 0, reflect.ValueOf(s)))
	}).Interface())
}

func (s *Scenario) outcome(step suite.Step, err error) Outcome {
	outcome := Outcome{Status: report.Failed, Step: step.Keyword + " " + step.Text, Message: timescale.Explain(err)}
	outcome.NeedsWorld = errors.Is(err, world.ErrNeedsWorld)
	if _, skipped := errors.AsType[skip](err); skipped || outcome.NeedsWorld {
		outcome.Status = report.Skipped
	} else if s.Driver != nil {
		outcome.Cause, outcome.Transcript = report.Gist(innermost(err).Error()), s.Transcript()
	}
	return outcome
}

// innermost returns the first error that err is about, without the row of a table or the wait that led to it.
func innermost(err error) error {
	if joined, several := err.(interface{ Unwrap() []error }); several { //nolint:errorlint // one level at a time
		return innermost(joined.Unwrap()[0])
	}
	if inner := errors.Unwrap(err); inner != nil {
		return innermost(inner)
	}
	return err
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
		if outcome, err := s.play(scenario, definitions()); err != nil || outcome.Status != report.Passed {
			return outcome, err
		}
	}
	fmt.Printf("The world is prepared, and `grith` is the implementation. The scenario goes on:\n\n%s\nLeaving the shell ends the world.\n", remaining.String())
	if err := s.attachShell(); err != nil {
		return Outcome{}, err
	}
	return Outcome{Status: report.Passed}, nil
}
