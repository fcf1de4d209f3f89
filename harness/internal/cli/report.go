package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"grith-conformance/harness/internal/report"
)

func reportCommand() *cobra.Command {
	var outputs outputFlags
	var allowPartial bool
	cmd := &cobra.Command{
		Use:   "report FILE...",
		Short: "Merge the JSON reports of shards, or set implementations side by side",
		Example: "  grith-conform report shard-*.json --json all.json --junit all.xml\n" +
			"  grith-conform report mine.json reference.json --html compared.html",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			reports, err := readReports(paths)
			if err != nil {
				return err
			}
			if len(reports) == 1 {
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
	addAllowPartial(cmd, &allowPartial)
	return cmd
}

func addAllowPartial(cmd *cobra.Command, allow *bool) {
	cmd.Flags().BoolVar(allow, "allow-partial", false, "exit 0 even if scenarios were skipped for want of namespaces")
}

func readReports(paths []string) ([]*report.Report, error) {
	var reports []*report.Report
	for _, path := range paths {
		r, err := report.Read(path)
		if err != nil {
			return nil, err
		}
		reports = append(reports, r)
	}
	return report.Merge(reports)
}
