package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
)

func showCommand() *cobra.Command {
	var source suiteFlags
	var grith releaseFlag
	cmd := &cobra.Command{
		Use:     "show ID",
		Short:   "Show a requirement or a scenario, with the other",
		Example: "  grith-conform show SCORE-1",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := source.load(steps.NewBinder())
			if err != nil {
				return err
			}
			text := describe(s, args[0])
			if text == "" {
				return fmt.Errorf("%q is no requirement or scenario; `grith-conform list` shows the ids", args[0])
			}
			if grith.Release != "" {
				if text = describe(s.For(grith.Release), args[0]); text == "" {
					return fmt.Errorf("%q does not hold in grith %s; without --grith, it is shown with its releases", args[0], grith.Release)
				}
			}
			fmt.Fprint(cmd.OutOrStdout(), report.Plain(text))
			return nil
		},
	}
	source.add(cmd)
	grith.add(cmd, "every release")
	return cmd
}

func describe(s *suite.Suite, id string) string {
	scenarios := suite.Matching(s.Scenarios, id)
	named := (&suite.Suite{Scenarios: scenarios}).ByRequirement()
	var text strings.Builder
	for _, r := range s.Spec.Requirements {
		if r.ID != id && len(named[r.ID]) == 0 {
			continue
		}
		fmt.Fprintf(&text, "%s (%s, %s; %s)\n  %s\n", r.ID, r.Level, r.Basis, r.Source, r.Text)
		if len(r.Pages) > 0 {
			fmt.Fprintf(&text, "  In grith's documentation: %s\n", strings.Join(r.Pages, ", "))
		}
	}
	for _, scenario := range scenarios {
		fmt.Fprintf(&text, "\n  # %s (%s)\n%s", scenario.ID, scenario.Source, scenario.Gherkin())
	}
	return text.String()
}
