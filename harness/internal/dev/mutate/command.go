package mutate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"grith-conformance/harness/internal/cli"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/world"
)

type mutantsFlags struct {
	checkout        string
	kinds           []string
	only, scenarios []string
	sample, jobs    int
	quick           bool
	seed            uint64
}

// Command is `grith-conform mutants`.
func Command() *cobra.Command {
	var f mutantsFlags
	cmd := &cobra.Command{
		Use:     "mutants",
		Short:   "Measure the suite against faulty and variant builds of the reference; needs Go and a checkout",
		Example: "  grith-conform mutants --kind faults\n  grith-conform mutants --kind generated --only 'scoring/*' --sample 100",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context(), cmd.OutOrStdout()) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.checkout, "suite", ".", "the checkout's `DIR`")
	flags.StringSliceVar(&f.kinds, "kind", []string{"coverage", "faults", "rules", "generated", "variants"}, "what to measure")
	flags.StringArrayVar(&f.only, "only", nil, "judge only the mutants whose name matches `PATTERN` (repeats)")
	flags.StringArrayVar(&f.scenarios, "scenarios", nil, "judge only by the scenarios that match `PATTERN` (repeats)")
	flags.IntVar(&f.sample, "sample", 300, "take `N` of the rule or generated mutants that --only leaves")
	flags.Uint64Var(&f.seed, "seed", 1, "`N` that decides the sample")
	flags.BoolVar(&f.quick, "quick", false, "try only the likeliest scenarios on a rule or generated mutant")
	flags.IntVar(&f.jobs, "jobs", 6*runtime.NumCPU(), "judge `N` mutants at once")
	return cmd
}

func (f *mutantsFlags) run(ctx context.Context, out io.Writer) error {
	if err := world.Available(ctx); err != nil {
		return fmt.Errorf("faulty supervisors run only in worlds: %w", err)
	}
	s, err := suite.Load(os.DirFS(f.checkout))
	if err = errors.Join(err, steps.NewBinder().Bind(s.Scenarios)); err != nil {
		return err
	}
	campaign := &Campaign{Quick: f.quick, Jobs: f.jobs, Log: out}
	if campaign.Scenarios, err = s.Select(suite.Selection{Levels: spec.Levels, Bases: spec.Bases, Only: f.scenarios}); err != nil {
		return err
	}
	if campaign.Root, err = filepath.Abs(f.checkout); err != nil {
		return err
	}
	defer campaign.Close()
	if err := campaign.Open(ctx); err != nil {
		return err
	}
	var conclusion error
	for _, kind := range f.kinds {
		if err := f.measure(ctx, campaign, Kind(kind), out); errors.Is(err, cli.ErrDifference) {
			conclusion = err
		} else if err != nil {
			return err
		}
	}
	return conclusion
}

func (f *mutantsFlags) measure(ctx context.Context, campaign *Campaign, kind Kind, out io.Writer) error {
	if kind == "coverage" {
		return campaign.WriteCoverage(ctx, out)
	}
	if !slices.Contains(Kinds, kind) {
		return fmt.Errorf("--kind %q: want coverage or one of %s", kind, Kinds)
	}
	mutants, stale := campaign.List(kind, f.seed)
	if stale != nil {
		fmt.Fprintln(out, stale)
	}
	summary := Summary{Kind: kind}
	show := func(result Result) { fmt.Fprint(out, summary.Add(result, campaign.Unobservable)) }
	mutants = slices.DeleteFunc(mutants, f.leavesOut)
	wanted := len(mutants)
	if kind == Rules || kind == Generated {
		wanted = min(wanted, f.sample)
	}
	// One that does not compile gives way to the next.
	for unbuilt := wanted; unbuilt > 0 && len(mutants) > 0; {
		batch := mutants[:min(unbuilt, len(mutants))]
		mutants = mutants[len(batch):]
		results, err := campaign.Judge(ctx, batch, show)
		if err != nil {
			return err
		}
		unbuilt = len(slices.DeleteFunc(results, func(result Result) bool { return result.Built }))
	}
	if summary.Total == 0 {
		return fmt.Errorf("no mutant of the kind %s is selected", kind)
	}
	fmt.Fprintln(out, summary)
	met, err := summary.Meets(campaign.Root)
	if err == nil && (!met || stale != nil && len(f.only) == 0) {
		return cli.ErrDifference
	}
	return err
}

// leavesOut lets a pattern start at any folder of a mutant's name.
func (f *mutantsFlags) leavesOut(m Mutant) bool {
	return len(f.only) > 0 && !slices.ContainsFunc(f.only, func(text string) bool {
		return suite.NewPattern(text).Matches(m.Name, nil) || suite.NewPattern("*/"+text).Matches(m.Name, nil)
	})
}
