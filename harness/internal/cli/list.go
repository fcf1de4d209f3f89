package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/catalogue"
	"grith-conformance/spec/release"
)

func listCommand() *cobra.Command {
	var source suiteFlags
	var selection selectionFlags
	var grith releaseFlag
	var listSteps, listPages, listRequirements bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the scenarios, requirements, steps or documentation pages",
		Example: "  grith-conform list --level scoring --basis documented\n  grith-conform list --steps",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out := cmd.OutOrStdout()
			if listSteps {
				fmt.Fprint(out, catalogue.Steps())
				return nil
			}
			s, err := source.load(steps.NewBinder())
			if err != nil {
				return err
			}
			if grith.Release != "" || !listPages {
				s = s.For(grith.Release)
			}
			scenarios, err := selection.pick(s)
			switch {
			case err != nil:
			case listPages:
				fmt.Fprint(out, catalogue.Pages(s))
			case listRequirements:
				writeRequirements(out, s, scenarios)
			default:
				for _, scenario := range scenarios {
					fmt.Fprintf(out, "%s\t%s\t%s\t%s\n", report.Plain(scenario.ID), scenario.Level, scenario.Basis, strings.Join(scenario.Requirements, ","))
				}
			}
			return err
		},
	}
	source.add(cmd)
	selection.add(cmd, "all")
	grith.add(cmd, string(release.First)+", and every release with --pages")
	cmd.Flags().BoolVar(&listSteps, "steps", false, "list the steps that a feature may use")
	cmd.Flags().BoolVar(&listPages, "pages", false, "list grith's documentation pages, with their requirements")
	cmd.Flags().BoolVar(&listRequirements, "requirements", false, "list the requirements of the selected scenarios")
	cmd.MarkFlagsMutuallyExclusive("steps", "pages", "requirements")
	return cmd
}

func writeRequirements(out io.Writer, s *suite.Suite, scenarios []suite.Scenario) {
	named := (&suite.Suite{Scenarios: scenarios}).ByRequirement()
	for _, r := range s.Spec.Requirements {
		if len(named[r.ID]) > 0 {
			fmt.Fprintf(out, "%s\t%s\t%s\t%s\n", r.ID, r.Level, r.Basis, report.Plain(r.Text))
		}
	}
}
