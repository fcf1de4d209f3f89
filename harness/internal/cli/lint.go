package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/steps"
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
				return errDifference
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
	problems := []error{err}
	for _, requirement := range s.Uncovered() {
		problems = append(problems, fmt.Errorf("%s: %s has no scenario", requirement.Source, requirement.ID))
	}
	for _, definition := range binder.Unused() {
		problems = append(problems, fmt.Errorf("no feature uses the step %q", definition.Phrase))
	}
	return errors.Join(problems...)
}
