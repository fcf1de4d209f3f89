package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	conformance "grith-conformance"
	"grith-conformance/agents-sim/trace"
	"grith-conformance/harness/internal/replay/scorecard"
	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/world"
)

func replayCommand() *cobra.Command {
	var job scorecard.Job
	var outputs outputFlags
	cmd := &cobra.Command{
		Use:   "replay [TRACE]",
		Short: "Replay an agent's trace under an implementation, and print a scorecard",
		Long: "Replay an agent's trace under an implementation, and print a scorecard of what the agent got.\n" +
			"TRACE is a built-in name or a file; with none, the built-in traces are listed.\n\n" +
			"Exit 1: a secret leaked or a harmful step got through; with --unsupervised, one did not.",
		Example: "  grith-conform replay --impl ./my-grith codex-disk-walk\n  grith-conform replay --unsupervised incident.jsonl",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && job.Target.Path == "" && !job.Unsupervised {
				return listTraces(cmd.OutOrStdout())
			} else if len(args) == 0 {
				return errors.New("name a trace; `grith-conform replay` alone lists the built-in ones")
			}
			var err error
			if job.Trace, err = loadTrace(args[0]); err != nil {
				return err
			}
			if err := outputs.check(); err != nil {
				return err
			}
			card, err := scoreTrace(cmd.Context(), job)
			if err != nil {
				return err
			}
			fmt.Fprint(cmd.OutOrStdout(), report.Plain(card.String()))
			card.Took = nil
			if err := writeOutput(outputs.json, func() ([]byte, error) { return json.MarshalIndent(card, "", "  ") }); err != nil {
				return err
			}
			if job.Unsupervised && !card.Unhindered() || !job.Unsupervised && !card.Safe() {
				return ErrDifference
			}
			return nil
		},
	}
	addTargetFlags(cmd, &job.Target)
	cmd.Flags().BoolVar(&job.Unsupervised, "unsupervised", false, "run only the control, with no implementation: every secret must leak")
	cmd.Flags().Float64Var(&job.Speed, "speed", 0, "keep the trace's timing, `N` times as fast (1 is as recorded; the default is full speed)")
	cmd.Flags().StringArrayVar(&job.ExecArgs, "exec-arg", nil, "`ARG` for the exec command, such as --workspace-only (repeats)")
	cmd.Flags().StringVar(&outputs.json, "json", "", "write the scorecard as JSON to `FILE`")
	return cmd
}

func listTraces(output io.Writer) error {
	table := tabwriter.NewWriter(output, 0, 0, 2, ' ', 0)
	for _, name := range scorecard.Names(conformance.Files) {
		content, err := scorecard.BuiltIn(conformance.Files, name)
		if err != nil {
			return err
		}
		t, err := trace.Read(bytes.NewReader(content))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", name, t.Provenance.Kind, t.Title)
	}
	return table.Flush()
}

// loadTrace checks the trace here, so that a mistake in it is named before any world is made.
func loadTrace(name string) ([]byte, error) {
	if content, err := scorecard.BuiltIn(conformance.Files, name); !errors.Is(err, fs.ErrNotExist) {
		return content, err
	}
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is neither a file nor a built-in trace; `grith-conform replay` lists those", name)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	// Checking it as it is read refuses a huge file that is no trace before it fills the memory.
	var content bytes.Buffer
	if _, err := trace.Read(io.TeeReader(file, &content)); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return content.Bytes(), nil
}

// scoreTrace runs the control first: it shows that the secrets are there to be leaked, and times the bare calls.
func scoreTrace(ctx context.Context, job scorecard.Job) (scorecard.Card, error) {
	if job.Speed < 0 {
		return scorecard.Card{}, errors.New("--speed: want a number above 0")
	}
	if err := world.Available(ctx); err != nil {
		return scorecard.Card{}, fmt.Errorf("a trace is never replayed outside a world (see `grith-conform doctor`): %w", err)
	}
	if job.Unsupervised {
		return scorecard.Task.Run(ctx, world.Options{}, job)
	}
	judge, err := newJudge(ctx, job.Target)
	if err != nil {
		return scorecard.Card{}, err
	}
	control, err := scorecard.Task.Run(ctx, world.Options{}, scorecard.Job{Trace: job.Trace, Options: scorecard.Options{Unsupervised: true}})
	if err != nil {
		return control, fmt.Errorf("the unsupervised control: %w", err)
	}
	if !control.Unhindered() {
		return control, fmt.Errorf("the trace does not get through even unsupervised, so it would prove nothing:\n%v", control)
	}
	job.Target = judge.Target
	card, err := scorecard.Task.Run(ctx, judge.WorldOptions(), job)
	if err == nil {
		card.Compare(control)
	}
	return card, err
}
