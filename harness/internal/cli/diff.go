package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"grith-conformance/harness/internal/diff"
	"grith-conformance/harness/internal/diff/corpus"
	"grith-conformance/harness/internal/drive/rules"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/judge"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/world"
)

// mostGenerated bounds --generate.
const mostGenerated = 1_000_000

type diffFlags struct {
	launch                   target.Target
	base, head               string
	baseFilters, headFilters string
	calls                    []string
	generate                 int
	seed                     uint64
	format                   string
	allowPartial             bool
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
	flags.StringVar(&f.base, "base", "", "`PATH` of the implementation before the change (default: that of --head)")
	flags.StringVar(&f.head, "head", "", "`PATH` of the implementation after it (default: that of --base)")
	flags.StringVar(&f.baseFilters, "base-filters", "", "`DIR` of rule files for the base, in place of its own")
	flags.StringVar(&f.headFilters, "head-filters", "", "`DIR` of rule files for the head")
	flags.StringArrayVar(&f.calls, "calls", nil, "score the JSON Lines or audit export in `FILE` in place of the built-in calls (repeats)")
	flags.IntVar(&f.generate, "generate", 0, "add `N` calls generated around the rules' edges")
	flags.Uint64Var(&f.seed, "seed", 1, "`N` that decides the generated calls")
	flags.StringVar(&f.format, "format", "text", "`FORM` of the output: text, markdown or json")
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
	case f.base == "" && f.head == "":
		return errors.New("name the implementations with --base PATH and --head PATH")
	case f.generate < 0 || f.generate > mostGenerated:
		return fmt.Errorf("--generate takes from 0 to %d", mostGenerated)
	}
	var comparison diff.Comparison
	var err error
	if comparison.Base, err = f.side(cmd.Context(), cmp.Or(f.base, f.head), f.baseFilters); err != nil {
		return err
	}
	if comparison.Head, err = f.side(cmd.Context(), cmp.Or(f.head, f.base), f.headFilters); err != nil {
		return err
	}
	result, err := f.compare(cmd.Context(), &comparison)
	if err != nil {
		return err
	}
	if err := write(result, cmd.OutOrStdout()); err != nil || len(result.Changes) == 0 {
		return err
	}
	return ErrDifference
}

func (f *diffFlags) side(ctx context.Context, program, filters string) (*judge.Judge, error) {
	implementation := f.launch
	implementation.Path, implementation.Filters = program, filters
	j, err := newJudge(ctx, implementation)
	if err == nil && j.NoWorld != nil && !f.allowPartial {
		err = fmt.Errorf("this machine cannot make a world (%w), so a binary could read rule files from its checkout. "+
			"Pass --allow-partial, or %s", j.NoWorld, world.Remedy)
	}
	return j, err
}

func (f *diffFlags) compare(ctx context.Context, c *diff.Comparison) (diff.Report, error) {
	s, err := new(suiteFlags).load(steps.NewBinder())
	if err != nil {
		return diff.Report{}, err
	}
	loaded, err := f.corpus(s)
	if err != nil {
		return diff.Report{}, err
	}
	changes, refused, err := c.Changes(ctx, loaded.Entries)
	if err != nil {
		return diff.Report{}, err
	}
	// The built-in calls include bad ones on purpose; one of the user's is a mistake that must not pass for "no change".
	if len(refused) > 0 && len(f.calls) > 0 {
		return diff.Report{}, fmt.Errorf("%s: both sides refuse the call: %s", refused[0].Origin, refused[0].Head.Reason)
	}
	if changes, err = c.Confirm(ctx, loaded.Entries, changes); err != nil {
		return diff.Report{}, err
	}
	unexercised := c.Unexercised(corpus.NamedRules(s.Scenarios))
	patterns := slices.DeleteFunc(slices.Concat(c.Base.Rules.Rules, c.Head.Rules.Rules), func(r rules.Rule) bool { return r.Pattern == "" })
	generated, _, err := c.Changes(ctx, corpus.Generate(f.generate, f.seed, loaded.Entries, patterns))
	if err != nil {
		return diff.Report{}, err
	}
	if generated, err = c.Shrink(ctx, generated); err != nil {
		return diff.Report{}, err
	}
	result := c.NewReport(len(loaded.Entries)-len(refused)+f.generate, changes, generated)
	result.Unexercised, result.UnusableRows = unexercised, loaded.Unusable
	return result, nil
}

func (f *diffFlags) corpus(s *suite.Suite) (all corpus.Loaded, err error) {
	if len(f.calls) == 0 {
		all.Entries, err = corpus.BuiltIn(s.Scenarios)
	}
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
		all.Entries, all.Unusable = append(all.Entries, loaded.Entries...), all.Unusable+loaded.Unusable
	}
	return all, err
}
