package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	conformance "grith-conformance"
	"grith-conformance/harness/internal/diff/agree"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/report"
)

type agreeFlags struct {
	implementation  target.Target
	release         releaseFlag
	calls           []string
	jobs            int
	record, verbose bool
}

func agreeCommand() *cobra.Command {
	var f agreeFlags
	cmd := &cobra.Command{
		Use:   "agree --impl PATH",
		Short: "Compare an implementation's decisions on realistic calls with our reference's",
		Long: "Score some thousands of realistic calls with `proxy test`, and compare each decision with our reference's.\n" +
			"This is agreement with our reference, not conformance. Exit 0: all agree. 1: some differ.",
		Example: "  grith-conform agree --impl ./my-grith\n" +
			"  grith-conform agree --impl grith-ref --calls mine.jsonl --record",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	addTargetFlags(cmd, &f.implementation)
	f.release.add(cmd, fromVersion)
	cmd.Flags().StringArrayVar(&f.calls, "calls", nil, "use the JSON Lines in `FILE` in place of the built-in calls (repeats)")
	cmd.Flags().BoolVar(&f.record, "record", false, "store this implementation's answers in the files of --calls, to compare others with")
	cmd.Flags().IntVar(&f.jobs, "jobs", runtime.NumCPU(), "score `N` calls at once")
	cmd.Flags().BoolVar(&f.verbose, "verbose", false, "show every call that differs")
	return cmd
}

func (f *agreeFlags) run(cmd *cobra.Command) error {
	switch {
	case f.jobs < 1:
		return errors.New("--jobs takes 1 or more")
	case f.record && len(f.calls) == 0:
		return errors.New("--record writes into the files that --calls names")
	}
	files, err := f.files()
	if err != nil {
		return err
	}
	j, err := newJudge(cmd.Context(), f.implementation)
	if err != nil {
		return err
	}
	if err := f.release.apply(cmd, j); err != nil {
		return err
	}
	if f.record {
		if err := agree.Record(cmd.Context(), j, files, f.jobs); err != nil {
			return err
		}
		return writeAnswers(cmd, files)
	}
	result, err := agree.Compare(cmd.Context(), j, files, f.jobs)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprint(cmd.OutOrStdout(), report.Plain(result.Text(f.verbose))); err != nil || len(result.Differences) == 0 {
		return err
	}
	return ErrDifference
}

func (f *agreeFlags) files() ([]agree.File, error) {
	if len(f.calls) == 0 {
		return agree.ReadBuiltIn(conformance.Files)
	}
	return agree.Read(f.calls)
}

func writeAnswers(cmd *cobra.Command, files []agree.File) error {
	for _, file := range files {
		text, err := file.Text()
		if err != nil {
			return err
		}
		if err := os.WriteFile(file.Name, text, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Stored %d answers in %s\n", len(file.Cases), report.Plain(file.Name))
	}
	return nil
}
