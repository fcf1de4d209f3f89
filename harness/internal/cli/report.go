package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"grith-conformance/harness/internal/replay/scoreboard"
	"grith-conformance/harness/internal/report"
)

func reportCommand() *cobra.Command {
	var outputs outputFlags
	var allowPartial bool
	var names []string
	var markdown string
	cmd := &cobra.Command{
		Use:   "report FILE...",
		Short: "Merge the JSON reports of shards, or set implementations or replay's scorecards side by side",
		Example: "  grith-conform report shard-*.json --json all.json --junit all.xml\n" +
			"  grith-conform report --name old --name new a.json b.json --html compared.html\n" +
			"  grith-conform report bwrap.json codex.json --markdown table.md --html chart.html",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if slices.ContainsFunc(paths, scoreboard.HoldsScorecards) {
				return reportScorecards(cmd.OutOrStdout(), paths, names, outputs, markdown)
			} else if markdown != "" {
				return errors.New("--markdown takes the scorecards that replay --json writes")
			}
			reports, err := readReports(paths, names)
			if err != nil {
				return err
			}
			if len(reports) == 1 {
				for _, broken := range reports[0].Prerequisites {
					reports[0].WriteUnexpected(cmd.OutOrStdout(), broken)
				}
				reports[0].WriteCauses(cmd.OutOrStdout())
				reports[0].WriteSummary(cmd.OutOrStdout())
			} else {
				report.WriteComparison(cmd.OutOrStdout(), reports)
			}
			if err := outputs.write(reports...); err != nil {
				return err
			}
			var conclusions []error
			for _, r := range reports {
				conclusions = append(conclusions, conclusion(r, allowPartial))
			}
			return errors.Join(conclusions...)
		},
	}
	outputs.add(cmd)
	cmd.Flags().StringArrayVar(&names, "name", nil, "the `NAME` of the build in a file; give one for each file, in order")
	cmd.Flags().StringVar(&markdown, "markdown", "", "write a table of scorecards as Markdown to `FILE`")
	addAllowPartial(cmd, &allowPartial)
	return cmd
}

func addAllowPartial(cmd *cobra.Command, allow *bool) {
	cmd.Flags().BoolVar(allow, "allow-partial", false, "exit 0 even if scenarios were skipped for want of namespaces")
}

func readReports(paths, names []string) ([]*report.Report, error) {
	if len(names) > 0 && len(names) != len(paths) {
		return nil, fmt.Errorf("--name is given %d times for %d files; give it once for each", len(names), len(paths))
	}
	var reports []*report.Report
	for i, path := range paths {
		r, err := report.Read(path)
		if err != nil {
			return nil, err
		}
		if len(names) > 0 {
			r.Implementation.Name = names[i]
		}
		reports = append(reports, r)
	}
	return report.Merge(reports)
}
