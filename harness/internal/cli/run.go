package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/judge"
	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/knownfail"
	"grith-conformance/harness/internal/textfile"
	"grith-conformance/spec/release"
)

// failuresShown is how many failures are printed before the rest are only summed up.
const failuresShown = 5

type runFlags struct {
	target    target.Target
	source    suiteFlags
	selection selectionFlags
	outputs   outputFlags
	release   releaseFlag

	jobs                                    int
	name, knownFailing                      string
	allowPartial, keepGoing, shell, verbose bool
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run --impl PATH",
		Short: "Run the scenarios against an implementation",
		Example: "  grith-conform run --impl ./my-grith --level scoring\n" +
			"  grith-conform run --impl ./my-grith --basis all --html report.html\n" +
			"  grith-conform run --impl ./my-grith --only 'daemon/audit*' --only SCORE-1",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	addTargetFlags(cmd, &f.target)
	f.source.add(cmd)
	f.selection.add(cmd, "documented")
	f.outputs.add(cmd)
	f.release.add(cmd, fromVersion)
	flags := cmd.Flags()
	flags.IntVar(&f.jobs, "jobs", judge.DefaultJobs(), "run `N` scenarios at a time, beside the @slow ones, which mostly wait")
	flags.StringVar(&f.knownFailing, "known-failing", "", "expect the scenarios listed in `FILE` to fail")
	flags.StringVar(&f.name, "name", "", "the `NAME` of this build in reports (default: that of its program)")
	flags.BoolVar(&f.verbose, "verbose", false, "print every failure, whole")
	addAllowPartial(cmd, &f.allowPartial)
	flags.BoolVar(&f.keepGoing, "keep-going", false, "run a level's scenarios even if its prerequisite is broken")
	flags.BoolVar(&f.shell, "shell", false, "open a shell in the prepared world of the one selected scenario")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command) error {
	if f.jobs < 1 {
		return errors.New("--jobs must be at least 1")
	}
	j, err := newJudge(cmd.Context(), f.target)
	if err != nil {
		return err
	}
	if f.source.checkout != "" {
		if j.SuiteDir, err = filepath.Abs(f.source.checkout); err != nil {
			return err
		}
	}
	if err := f.release.apply(cmd, j); err != nil {
		return err
	}
	whole, scenarios, err := f.load(cmd, j.Target.Release)
	if err != nil {
		return err
	}
	s := whole.For(j.Target.Release)
	if f.shell {
		if len(scenarios) != 1 {
			return fmt.Errorf("--shell needs one scenario, and %d are selected; name it with --only", len(scenarios))
		}
		return j.Shell(cmd.Context(), scenarios[0])
	}
	known, err := f.readKnownFailing()
	if err = errors.Join(err, f.outputs.check()); err != nil {
		return err
	}
	r, err := j.NewReport(cmd.Context(), s)
	if err != nil {
		return err
	}
	r.Harness.OwnFeatures, r.Problems = f.source.ownFeatures != "", known.Stale(whole.Scenarios)
	r.Implementation.Name, f.outputs.scenarios = f.name, s.Scenarios
	if err := f.judgeAll(cmd, j, scenarios, known, r); err != nil {
		return err
	}
	r.WriteSummary(cmd.OutOrStdout())
	if err := f.outputs.write(r); err != nil {
		return err
	}
	return conclusion(r, f.allowPartial)
}

// load returns the suite of every release, and the scenarios chosen for one. It refuses a suite with any fault,
// unless --only picks sound scenarios out of a checkout: their author is at work.
func (f *runFlags) load(cmd *cobra.Command, r release.Release) (*suite.Suite, []suite.Scenario, error) {
	binder := steps.NewBinder()
	s, faults := f.source.load(binder)
	if faults != nil && (f.source.ownFeatures != "" || len(f.selection.only) == 0) {
		return s, nil, faults
	}
	if f.source.ownFeatures != "" && !cmd.Flags().Changed("basis") {
		f.selection.bases = []string{"all"}
	}
	scenarios, err := f.selection.pick(s.For(r))
	if faults == nil || err != nil {
		return s, scenarios, errors.Join(faults, err)
	}
	if err := binder.Bind(scenarios); err != nil {
		return s, nil, err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "grith-conform: warning: scenarios with faults are left out; `grith-conform lint` lists them")
	return s, scenarios, nil
}

func (f *runFlags) readKnownFailing() (knownfail.List, error) {
	if f.knownFailing == "" {
		return nil, nil
	}
	text, err := textfile.Read(f.knownFailing)
	if err != nil {
		return nil, err
	}
	f.outputs.startingList = text
	return knownfail.Parse(f.knownFailing, text)
}

func (f *runFlags) judgeAll(cmd *cobra.Command, j *judge.Judge, scenarios []suite.Scenario, known knownfail.List, r *report.Report) error {
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	progress := newProgress(len(scenarios))
	whole, unexpected := f.verbose || len(scenarios) == 1, 0
	record := func(result report.Result) {
		known.Mark(&result)
		if result.Status == report.Failed {
			result.Rerun = f.rerunCommand(result)
		}
		r.Results = append(r.Results, result)
		if result.Unexpected() && !result.NotRun {
			progress.clear()
			if unexpected++; whole {
				r.WriteUnexpected(out, result)
			} else if unexpected <= failuresShown {
				r.WriteUnexpected(out, result.Abridged())
			}
		}
		progress.show(r.Results)
	}
	if !f.keepGoing {
		explain := func(result report.Result) {
			progress.clear()
			r.WriteUnexpected(out, result)
			r.Prerequisites = append(r.Prerequisites, result)
		}
		var err error
		if scenarios, err = j.Unblocked(ctx, scenarios, explain, record); err != nil {
			return err
		}
	}
	j.Run(ctx, scenarios, f.jobs, record)
	progress.clear()
	r.Interrupted, r.Seconds = ctx.Err() != nil, time.Since(r.Started).Round(time.Millisecond).Seconds()
	r.Conclude()
	if unexpected > failuresShown {
		if !whole {
			fmt.Fprintf(out, "%d more are not shown. --only ID shows one, and --verbose all.\n\n", unexpected-failuresShown)
		}
		r.WriteCauses(out)
	}
	return nil
}

func (f *runFlags) rerunCommand(result report.Result) string {
	words := []string{os.Args[0], "run", "--impl", f.target.Path}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, flag+"="+value)
			}
		}
	}
	add("--impl-arg", f.target.Args...)
	add("--env", f.target.Env...)
	add("--expose", f.target.Expose...)
	add("--filters", f.target.Filters)
	add("--grith", f.release.String())
	if timescale.Factor() != 1 {
		add("--time-scale", timeScaleFlag{}.String())
	}
	add("--features", f.source.ownFeatures)
	add("--suite", f.source.checkout)
	return shellquote.Join(append(words, "--basis", string(result.Basis), "--only", result.ID)...)
}

// conclusion turns a report into the command's exit code.
func conclusion(r *report.Report, allowPartial bool) error {
	switch {
	case len(r.Problems) > 0 || slices.ContainsFunc(r.Results, report.Result.Unexpected):
		return ErrDifference
	case r.Interrupted:
		return errors.New("interrupted")
	case !allowPartial && slices.ContainsFunc(r.Results, func(result report.Result) bool { return result.NeedsWorld }):
		return errors.New("scenarios were skipped for want of namespaces; --allow-partial accepts that")
	case report.Count(r.Results).Skipped == len(r.Results):
		return errors.New("every selected scenario was skipped")
	}
	return nil
}
