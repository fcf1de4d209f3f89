package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"grith-conformance/harness/internal/diff"
	"grith-conformance/harness/internal/diff/corpus"
	"grith-conformance/harness/internal/drive/rules"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/judge"
	"grith-conformance/harness/internal/steps"
)

// mostGenerated bounds --generate.
const mostGenerated = 1_000_000

type diffFlags struct {
	launch                     target.Target
	base, head                 target.Target
	calls                      []string
	generate, jobs             int
	seed                       uint64
	format, failOn             string
	allowPartial, listUnusable bool
}

func diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff --base PATH --head PATH",
		Short: "Show which decisions a change of binary or of rule files flips",
		Example: "  grith-conform diff --base old/grith --head new/grith --format markdown\n" +
			"  grith-conform diff --base grith --head grith --head-filters config/filters --generate 1000",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	addLaunchFlags(cmd, &f.launch)
	flags := cmd.Flags()
	for name, side := range map[string]*target.Target{"base": &f.base, "head": &f.head} {
		when := map[string]string{"base": "before", "head": "after"}[name]
		flags.StringVar(&side.Path, name, "", "`PATH` of the implementation "+when+" the change (default: that of the other side)")
		flags.StringVar(&side.Filters, name+"-filters", "", "`DIR` of rule files for the "+name)
		flags.StringArrayVar(&side.Args, name+"-arg", nil, "like --impl-arg, an `ARG` for the "+name+" alone (repeats)")
		flags.StringArrayVar(&side.Env, name+"-env", nil, "like --env, `NAME=VALUE` for the "+name+" alone (repeats)")
	}
	flags.StringArrayVar(&f.calls, "calls", nil, "score the JSON Lines or audit export in `FILE` in place of the built-in calls (repeats)")
	flags.IntVar(&f.generate, "generate", 0, "add `N` calls generated around the edges of the spec's tables and of the changed rules")
	flags.Uint64Var(&f.seed, "seed", 1, "`N` that decides the generated calls")
	flags.StringVar(&f.format, "format", "text", "`FORM` of the output: text, markdown or json")
	flags.StringVar(&f.failOn, "fail-on", "score", "the least `KIND` of change that exits 1: newly-allowed, decision or score")
	flags.IntVar(&f.jobs, "jobs", runtime.NumCPU(), "score `N` calls at a time on each side")
	flags.BoolVar(&f.listUnusable, "list-unusable", false, "list the audit rows whose call cannot be rebuilt")
	flags.BoolVar(&f.allowPartial, "allow-partial", false, "compare without namespaces, where a binary can read rule files from its checkout")
	return cmd
}

func (f *diffFlags) run(cmd *cobra.Command) error {
	write := map[string]func(diff.Report, io.Writer) error{
		"text": diff.Report.WriteText, "markdown": diff.Report.WriteMarkdown, "json": diff.Report.WriteJSON,
	}[f.format]
	switch {
	case write == nil:
		return fmt.Errorf("--format %q: want text, markdown or json", f.format)
	case diff.Concerns[f.failOn] == nil:
		return fmt.Errorf("--fail-on %q: want newly-allowed, decision or score", f.failOn)
	case f.jobs < 1:
		return errors.New("--jobs must be at least 1")
	case f.base.Path == "" && f.head.Path == "":
		return errors.New("name the implementations with --base PATH and --head PATH")
	case f.generate < 0 || f.generate > mostGenerated:
		return fmt.Errorf("--generate takes from 0 to %d", mostGenerated)
	}
	comparison := diff.Comparison{Jobs: f.jobs}
	var err error
	var baseFaults string
	// The change that mends a faulty rule must not fail for that fault.
	if comparison.Base, err = f.side(cmd.Context(), f.base); errors.Is(err, rules.ErrFaulty) && f.head.Filters != "" {
		_, baseFaults, _ = strings.Cut(err.Error(), "\n")
	} else if err != nil {
		return err
	}
	if comparison.Head, err = f.side(cmd.Context(), f.head); err != nil {
		return err
	}
	result, err := f.compare(cmd.Context(), &comparison)
	if err != nil {
		return err
	}
	result.BaseFaults = baseFaults
	if err := write(result, cmd.OutOrStdout()); err != nil || !slices.ContainsFunc(result.Changes, diff.Concerns[f.failOn]) {
		return err
	}
	return ErrDifference
}

func (f *diffFlags) side(ctx context.Context, t target.Target) (*judge.Judge, error) {
	t.Path, t.Expose = cmp.Or(t.Path, f.base.Path, f.head.Path), f.launch.Expose
	t.Args, t.Env = slices.Concat(f.launch.Args, t.Args), slices.Concat(f.launch.Env, t.Env)
	j, err := newJudge(ctx, t)
	if err == nil && j.NoWorld != nil && !f.allowPartial {
		err = fmt.Errorf("a binary could read rule files from its checkout, which --allow-partial accepts, "+
			"since this machine cannot make a world: %w", j.NoWorld)
	}
	if err == nil {
		_, _, err = j.DetectRelease(ctx)
	}
	return j, err
}

func (f *diffFlags) compare(ctx context.Context, c *diff.Comparison) (diff.Report, error) {
	s, err := new(suiteFlags).load(steps.NewBinder())
	if err != nil {
		return diff.Report{}, err
	}
	own, err := f.ownCalls()
	if err != nil {
		return diff.Report{}, err
	}
	var builtIn []corpus.Entry
	if len(f.calls) == 0 || f.generate > 0 {
		if builtIn, err = corpus.BuiltIn(s.Scenarios); err != nil {
			return diff.Report{}, err
		}
	}
	entries := builtIn
	if len(f.calls) > 0 {
		entries = own.Entries
	}
	changes, refused, err := c.Changes(ctx, entries)
	if err != nil {
		return diff.Report{}, err
	}
	// The built-in calls include bad ones on purpose; one of the user's is a mistake that must not pass for "no change".
	if len(refused) > 0 && len(f.calls) > 0 {
		return diff.Report{}, fmt.Errorf("%s: both sides refuse the call: %s", refused[0].Origin, refused[0].Head.Reason)
	}
	if changes, err = c.Confirm(ctx, entries, changes); err != nil {
		return diff.Report{}, err
	}
	unexercised := c.Unexercised(corpus.NamedRules(s.Scenarios))
	sources := corpus.Sources{Spec: &s.Spec, BuiltIn: builtIn, Own: own.Entries, Rules: rules.Changed(c.Base.Rules, c.Head.Rules)}
	generated, _, err := c.Changes(ctx, corpus.Generate(f.generate, f.seed, sources))
	if err != nil {
		return diff.Report{}, err
	}
	differing := len(generated)
	if generated, err = c.Shrink(ctx, generated); err != nil {
		return diff.Report{}, err
	}
	result := c.NewReport(len(entries)-len(refused)+f.generate, changes, generated)
	result.Unexercised, result.UnusableRows = unexercised, len(own.Unusable)
	result.Generated, result.GeneratedDiffering = f.generate, differing
	if f.listUnusable {
		result.Unusable = own.Unusable
	}
	return result, nil
}

func (f *diffFlags) ownCalls() (all corpus.Loaded, err error) {
	for _, path := range f.calls {
		file, err := os.Open(path)
		if err != nil {
			return all, err
		}
		loaded, err := corpus.Read(path, file)
		file.Close()
		if err != nil {
			return all, err
		}
		all.Entries, all.Unusable = append(all.Entries, loaded.Entries...), append(all.Unusable, loaded.Unusable...)
	}
	return all, nil
}
