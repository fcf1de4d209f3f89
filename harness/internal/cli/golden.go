package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	conformance "grith-conformance"
	"grith-conformance/harness/internal/drive/rules"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/golden"
	"grith-conformance/harness/internal/judge"
	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/textfile"
	"grith-conformance/spec/release"
)

type goldenFlags struct {
	target  target.Target
	dir     string
	release releaseFlag
	// The rest are for add.
	config string
	rules  []string
}

func goldenCommand() *cobra.Command {
	var f goldenFlags
	add := &cobra.Command{
		Use:     "add NAME CALL",
		Short:   "Keep what `proxy test` now prints for a call",
		Example: `  grith-conform golden add --impl grith --dir goldens ssh-key '{"type":"FileRead","path":"/home/u/.ssh/id_rsa"}'`,
		Args:    cobra.ExactArgs(2),
		RunE:    func(cmd *cobra.Command, args []string) error { return f.add(cmd, args[0], args[1]) },
	}
	add.Flags().StringVar(&f.config, "config", "", "keep this config `FILE` with the case")
	add.Flags().StringArrayVar(&f.rules, "rules", nil, "keep a copy of this rule `FILE`, which later edits do not reach; see --filters (repeats)")
	f.release.add(add, "none; with one, the golden holds only since that release")
	check := &cobra.Command{
		Use:     "check",
		Short:   "Compare an implementation with the goldens; without --dir, with those from grith's documentation",
		Example: "  grith-conform golden check --impl grith --dir goldens",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.compare(cmd, false) },
	}
	update := &cobra.Command{
		Use:     "update",
		Short:   "Show and rewrite the goldens that differ, except those from grith's documentation",
		Example: "  grith-conform golden update --impl grith --dir goldens",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.compare(cmd, true) },
	}
	f.release.add(check, fromVersion)
	f.release.add(update, fromVersion)
	parent := &cobra.Command{Use: "golden", Short: "Keep golden outputs of `proxy test`", Example: check.Example, Args: cobra.NoArgs, RunE: needSubcommand}
	for _, cmd := range []*cobra.Command{add, check, update} {
		addTargetFlags(cmd, &f.target)
		cmd.Flags().StringVar(&f.dir, "dir", "", "the `DIR` that holds your goldens")
		parent.AddCommand(cmd)
	}
	return parent
}

func needSubcommand(cmd *cobra.Command, _ []string) error {
	return fmt.Errorf("a subcommand is needed\n\n%s", strings.TrimSpace(cmd.UsageString()))
}

var errNoGoldenDir = errors.New("name the folder of your goldens with --dir DIR")

func (f *goldenFlags) add(cmd *cobra.Command, name, call string) error {
	file := golden.File{Name: strings.TrimSuffix(name, golden.Extension) + golden.Extension, Case: golden.New(strings.TrimSpace(call))}
	path := filepath.Join(f.dir, file.Name)
	switch _, err := os.Lstat(path); {
	case f.dir == "":
		return errNoGoldenDir
	case len(f.rules) > 0 && f.target.Filters != "":
		return errors.New("--rules keeps a copy of rule files, and --filters follows a folder; give one of them")
	case !filepath.IsLocal(file.Name):
		return fmt.Errorf("the name %q leads out of %s", name, f.dir)
	case err == nil:
		return fmt.Errorf("%s exists; `golden update` rewrites it", path)
	}
	if err := f.attachFiles(&file.Case); err != nil {
		return err
	}
	if f.release.Release != "" {
		file.HoldSince(f.release.Release)
	}
	files := []golden.File{file}
	actuals, err := f.play(cmd.Context(), files)
	if err != nil {
		return err
	}
	file = files[0]
	if err := file.Record(actuals[0]); err != nil {
		return fmt.Errorf("%w%s", err, f.target.AdviseOnMissing(actuals[0].Output))
	}
	if err := file.Save(f.dir); err != nil {
		return err
	}
	fmt.Fprint(cmd.OutOrStdout(), report.Plain(file.Output+"\nAdded "+path+"\n"))
	return nil
}

func (f *goldenFlags) attachFiles(c *golden.Case) (err error) {
	if f.config != "" {
		if c.Config, err = textfile.Read(f.config); err != nil {
			return err
		}
	}
	c.Rules = map[string]string{}
	for _, path := range f.rules {
		content, err := textfile.Read(path)
		if err != nil {
			return err
		}
		if err := rules.Check(path, content); err != nil {
			return err
		}
		c.Rules[filepath.Base(path)] = content
	}
	return nil
}

func (f *goldenFlags) load(update bool) ([]golden.File, error) {
	if f.dir != "" {
		return golden.Load(os.DirFS(f.dir), f.dir)
	}
	if update {
		return nil, errNoGoldenDir
	}
	builtIn, err := fs.Sub(conformance.Files, "fixtures/golden")
	if err != nil {
		return nil, err
	}
	return golden.Load(builtIn, "fixtures/golden")
}

// ofTheRelease leaves out the goldens that do not hold in the implementation's release, and says so.
func (f *goldenFlags) ofTheRelease(cmd *cobra.Command, files []golden.File) ([]golden.File, error) {
	if !slices.ContainsFunc(files, func(file golden.File) bool { return file.Span != release.Span{} }) {
		return files, nil
	}
	j, err := newJudge(cmd.Context(), f.target)
	if err == nil {
		err = f.release.apply(cmd, j)
	}
	if err != nil {
		return nil, err
	}
	all := len(files)
	files = slices.DeleteFunc(files, func(file golden.File) bool { return !file.Span.Holds(j.Target.Release) })
	if len(files) == 0 {
		return nil, fmt.Errorf("no golden holds in grith %s", j.Target.Release)
	}
	if len(files) < all {
		fmt.Fprintf(cmd.OutOrStdout(), "%d left out, which do not hold in grith %s\n", all-len(files), j.Target.Release)
	}
	return files, nil
}

func (f *goldenFlags) compare(cmd *cobra.Command, update bool) error {
	files, err := f.load(update)
	if err != nil {
		return err
	}
	if files, err = f.ofTheRelease(cmd, files); err != nil {
		return err
	}
	actuals, err := f.play(cmd.Context(), files)
	if err != nil {
		return err
	}
	var same, updated, differing int
	for i, file := range files {
		difference := file.Compare(actuals[i])
		if difference == nil {
			same++
			continue
		}
		heading := "DIFFERS"
		if update {
			if refusal := file.Record(actuals[i]); refusal != nil {
				difference = errors.Join(difference, refusal)
			} else if err := file.Save(f.dir); err != nil {
				return err
			} else {
				heading = "UPDATED"
				updated++
			}
		}
		differing = i + 1 - same - updated
		fmt.Fprint(cmd.OutOrStdout(), report.Plain(heading+" "+filepath.Join(f.dir, file.Name)+"\n"+report.Indent("  ", difference.Error()+f.target.AdviseOnHidden(actuals[i].Output))+"\n"))
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%d unchanged, %d updated, %d differing\n", same, updated, differing)
	if differing > 0 {
		return ErrDifference
	}
	return nil
}

// play returns what each golden's call prints now. With --filters, it first makes the goldens follow that folder.
func (f *goldenFlags) play(ctx context.Context, files []golden.File) ([]golden.Actual, error) {
	for i, file := range files {
		if f.target.Filters != "" {
			files[i].FollowFilters()
		} else if file.NeedsFilters {
			return nil, fmt.Errorf("%s was recorded under a folder of rule files; name it with --filters DIR", filepath.Join(f.dir, file.Name))
		}
	}
	j, err := newJudge(ctx, f.target)
	if err != nil {
		return nil, err
	}
	f.target = j.Target
	actuals := make([]golden.Actual, len(files))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(judge.DefaultJobs())
	for i, file := range files {
		group.Go(func() (err error) {
			if actuals[i], err = golden.Task.Run(ctx, j.WorldOptions(), golden.Job{Target: j.Target, Case: file.Case}); err != nil {
				return fmt.Errorf("%s: %w", file.Name, err)
			}
			return nil
		})
	}
	return actuals, group.Wait()
}
