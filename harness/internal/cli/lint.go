package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite/catalogue"
)

func lintCommand() *cobra.Command {
	var source suiteFlags
	cmd := &cobra.Command{
		Use:     "lint",
		Short:   "Check that the spec, the features and the steps agree",
		Example: "  grith-conform lint --features ./policy",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := lint(source); err != nil {
				fmt.Fprintln(cmd.OutOrStdout(), report.Plain(err.Error()))
				return ErrDifference
			}
			return nil
		},
	}
	source.add(cmd)
	return cmd
}

func lint(source suiteFlags) error {
	binder := steps.NewBinder()
	s, err := source.load(binder)
	if source.ownFeatures != "" {
		return err
	}
	stale, pagesErr := catalogue.StalePages(source.files(), &s.Spec)
	problems := []error{err, s.Spec.CheckReferences(source.files()), pagesErr}
	for _, page := range slices.Sorted(maps.Keys(stale)) {
		problems = append(problems, fmt.Errorf("%s: its tables or links are out of date; run `grith-conform pages`", page))
	}
	for _, row := range s.UntriedRows() {
		problems = append(problems, fmt.Errorf("%s: no scenario tries this row", row.Source))
	}
	for _, gap := range s.Gaps() {
		problems = append(problems, fmt.Errorf("%s: %s has no scenario for grith %s", gap.Source, gap.ID, gap.Release))
	}
	for _, definition := range binder.Unused() {
		problems = append(problems, fmt.Errorf("no feature uses the step %q", definition.Phrase))
	}
	return errors.Join(problems...)
}
