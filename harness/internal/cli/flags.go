package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	conformance "grith-conformance"
	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/judge"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/spec"
)

// addTargetFlags adds --impl and the flags that go wherever it does.
func addTargetFlags(cmd *cobra.Command, t *target.Target) {
	cmd.Flags().StringVar(&t.Path, "impl", "", "`PATH` of the implementation's program")
	cmd.Flags().StringVar(&t.Filters, "filters", "", "put the rule files of `DIR` in force, as the project's config/filters")
	addLaunchFlags(cmd, t)
}

func addLaunchFlags(cmd *cobra.Command, t *target.Target) {
	cmd.Flags().StringArrayVar(&t.Args, "impl-arg", nil, "`ARG` to put before each command's own (repeats)")
	cmd.Flags().StringArrayVar(&t.Env, "env", nil, "`NAME=VALUE` to add to the implementation's environment (repeats)")
	cmd.Flags().StringArrayVar(&t.Expose, "expose", nil, "host `PATH` that the implementation needs, shown read-only (repeats)")
	cmd.Flags().Var(timeScaleFlag{}, "time-scale", "make every deadline `N` times as long, for a slow machine or implementation")
}

// timeScaleFlag is --time-scale, whose value is kept in the environment.
type timeScaleFlag struct{}

func (timeScaleFlag) Set(text string) error {
	if _, err := timescale.Parse(text); err != nil {
		return err
	}
	return os.Setenv(timescale.Variable, text)
}

func (timeScaleFlag) String() string { return fmt.Sprint(timescale.Factor()) }
func (timeScaleFlag) Type() string   { return "number" }

func newJudge(ctx context.Context, t target.Target) (*judge.Judge, error) {
	if t.Path == "" {
		return nil, errors.New("name the implementation with --impl PATH")
	}
	return judge.New(ctx, t)
}

// suiteFlags says where the scenarios come from.
type suiteFlags struct{ checkout, ownFeatures string }

func (f *suiteFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.ownFeatures, "features", "", "use the feature files in `DIR` in place of the built-in ones")
	cmd.Flags().StringVar(&f.checkout, "suite", "", "read spec, features and fixtures from the checkout in `DIR`")
}

func (f *suiteFlags) files() fs.FS {
	if f.checkout == "" {
		return conformance.Files
	}
	return os.DirFS(f.checkout)
}

// load returns the suite with its steps bound. Even with an error, it holds the scenarios that could be read.
func (f *suiteFlags) load(binder *steps.Binder) (*suite.Suite, error) {
	var s *suite.Suite
	var err error
	if f.ownFeatures == "" {
		s, err = suite.Load(f.files())
	} else if _, err = os.ReadDir(f.ownFeatures); err != nil {
		return &suite.Suite{}, fmt.Errorf("--features: %w", err)
	} else {
		s, err = suite.LoadOwn(f.files(), f.ownFeatures)
	}
	return s, errors.Join(err, binder.Bind(s.Scenarios))
}

// selectionFlags picks among the scenarios.
type selectionFlags struct {
	levels, bases, only []string
	quick, changed      bool
	shard               string
}

func (f *selectionFlags) add(cmd *cobra.Command, defaultBasis string) {
	cmd.Flags().StringSliceVar(&f.levels, "level", []string{"all"}, "`LEVELS`: scoring, daemon, supervisor or all")
	cmd.Flags().StringSliceVar(&f.bases, "basis", []string{defaultBasis}, "`BASES`: documented, compat, hardening or all")
	cmd.Flags().StringArrayVar(&f.only, "only", nil, "`PATTERN`: a scenario's id, a folder of ids or a requirement's id; * is any text (repeats)")
	cmd.Flags().BoolVar(&f.quick, "quick", false, "leave out the scenarios that wait out a real time window")
	cmd.Flags().BoolVar(&f.changed, "changed", false, "leave out the scenarios that hold in every release of grith")
	cmd.Flags().StringVar(&f.shard, "shard", "", "take part `I/N` of the selection")
}

func (f *selectionFlags) pick(s *suite.Suite) ([]suite.Scenario, error) {
	selection := suite.Selection{Only: f.only, Quick: f.quick, Changed: f.changed}
	var err error
	if selection.Levels, err = chooseAll(f.levels, spec.Levels); err != nil {
		return nil, fmt.Errorf("--level: %w", err)
	}
	if selection.Bases, err = chooseAll(f.bases, spec.Bases); err != nil {
		return nil, fmt.Errorf("--basis: %w", err)
	}
	if f.shard != "" {
		part, parts, _ := strings.Cut(f.shard, "/")
		selection.Shard, _ = strconv.Atoi(part)
		selection.Shards, _ = strconv.Atoi(parts)
		if selection.Shard < 1 || selection.Shard > selection.Shards {
			return nil, fmt.Errorf("--shard %q: want I/N, with I from 1 to N", f.shard)
		}
	}
	return s.Select(selection)
}

func chooseAll[T spec.Level | spec.Basis](names []string, choices []T) ([]T, error) {
	if slices.Contains(names, "all") {
		return choices, nil
	}
	var chosen []T
	for _, name := range names {
		choice, err := spec.Choose(strings.TrimSpace(name), choices)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, choice)
	}
	return chosen, nil
}
