package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/bench"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/judge"
	"grith-conformance/harness/internal/report"
)

// measurementDeadline leaves room for an implementation that takes milliseconds over a scored call.
const measurementDeadline = 20 * time.Minute

func benchCommand() *cobra.Command {
	var implementation target.Target
	var outputs outputFlags
	var only []string
	var quick bool
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Measure what an implementation costs in time and memory",
		Long: "Measure what an implementation costs in time and memory, in turn with the bare program, strace, and the\n" +
			"least that a supervisor can do. It takes about four minutes, and wants an idle machine.\n\n" +
			"Speed is no part of conformance, so a missed target still exits 0. Exit 2: a measurement failed.",
		Example: "  grith-conform bench --impl ./my-grith\n  grith-conform bench --impl ./my-grith --only open,grep --json speed.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			selected, err := bench.Select(only)
			if err := errors.Join(err, outputs.check()); err != nil {
				return err
			}
			j, err := newJudge(cmd.Context(), implementation)
			if err != nil {
				return err
			}
			if j.NoWorld != nil {
				return fmt.Errorf("measurements are taken in a world (see `grith-conform doctor`): %w", j.NoWorld)
			}
			run := bench.Report{Version: bench.FormatVersion, Implementation: j.Target.Path, Machine: bench.Machine(), Quick: quick}
			fmt.Fprintln(cmd.OutOrStdout(), report.Plain(run.Implementation+" on "+run.Machine))
			var failure error
			for _, measurement := range selected {
				result := measure(cmd.Context(), j, measurement, quick)
				if err := cmd.Context().Err(); err != nil {
					return err
				}
				if result.Error != "" {
					failure = errors.New("not everything could be measured")
				}
				fmt.Fprintf(cmd.OutOrStdout(), "\n%s\n", report.Plain(result.String()))
				run.Results = append(run.Results, result)
			}
			return errors.Join(failure, writeOutput(outputs.json, func() ([]byte, error) { return json.MarshalIndent(run, "", "  ") }))
		},
	}
	addTargetFlags(cmd, &implementation)
	cmd.Flags().StringSliceVar(&only, "only", nil, "take only these `NAMES`: "+strings.Join(bench.Names(), ", "))
	cmd.Flags().BoolVar(&quick, "quick", false, "do a small part of the work: enough to see that it runs, too little to trust")
	cmd.Flags().StringVar(&outputs.json, "json", "", "write the figures as JSON to `FILE`")
	return cmd
}

func measure(ctx context.Context, j *judge.Judge, measurement bench.Measurement, quick bool) bench.Result {
	ctx, cancel := timescale.WithTimeout(ctx, measurementDeadline)
	defer cancel()
	result := bench.Result{Name: measurement.Name, Title: measurement.Title}
	findings, err := bench.Task.Run(ctx, j.WorldOptions(), bench.Job{Target: j.Target, Measurement: measurement.Name, Quick: quick})
	if err != nil {
		result.Error = err.Error()
	} else {
		result.Findings = findings
	}
	return result
}
