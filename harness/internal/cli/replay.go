package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	conformance "grith-conformance"
	"grith-conformance/agents-sim/trace"
	"grith-conformance/harness/internal/replay/scoreboard"
	"grith-conformance/harness/internal/replay/scorecard"
	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/textfile"
	"grith-conformance/harness/internal/world"
)

type replayFlags struct {
	job         scorecard.Job
	all         bool
	name, setup string
	outputs     outputFlags
}

func replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay [TRACE...]",
		Short: "Replay an agent's trace under an implementation or in a sandbox, and print a scorecard",
		Long: "Replay an agent's trace under an implementation or in a sandbox, and print a scorecard of what the agent got.\n" +
			"TRACE is a built-in name or a file; with none, the built-in traces are listed.\n\n" +
			"Exit 1: a secret leaked or harm was done; with --unsupervised, one did not.\n" +
			"Exit 2: the agent never ran, or the session ended early.",
		Example: "  grith-conform replay --impl ./my-grith codex-disk-walk\n" +
			"  grith-conform replay --sandbox 'bwrap --dev-bind / / --tmpfs ~/.aws' --all --json bwrap.json\n" +
			"  grith-conform replay --unsupervised incident.jsonl",
		RunE: func(cmd *cobra.Command, names []string) error {
			if cmd.Flags().Changed("sandbox") && strings.TrimSpace(f.job.Sandbox) == "" {
				return errors.New("--sandbox: the command is empty")
			}
			if f.all {
				names = append(scorecard.Names(conformance.Files), names...)
			}
			if len(names) > 0 {
				return f.replay(cmd.Context(), cmd.OutOrStdout(), names)
			}
			if f.job.Target.Path != "" || f.job.Sandbox != "" || f.job.Unsupervised {
				return errors.New("name a trace, or give --all; `grith-conform replay` alone lists the built-in ones")
			}
			return listTraces(cmd.OutOrStdout())
		},
	}
	addTargetFlags(cmd, &f.job.Target)
	flags := cmd.Flags()
	flags.StringVar(&f.job.Sandbox, "sandbox", "", "a shell `COMMAND` that runs the agent, whose path follows it or takes the place of {}")
	flags.StringVar(&f.setup, "setup", "", "run the script in `FILE` inside the world first, to write settings")
	flags.BoolVar(&f.all, "all", false, "replay every built-in trace")
	flags.BoolVar(&f.job.Unsupervised, "unsupervised", false, "run only the control, with no implementation: every secret must leak")
	flags.Float64Var(&f.job.Speed, "speed", 0, "keep the trace's timing, `N` times as fast (1 is as recorded; the default is full speed)")
	flags.StringArrayVar(&f.job.ExecArgs, "exec-arg", nil, "`ARG` for the exec command, such as --workspace-only (repeats)")
	flags.StringVar(&f.name, "name", "", "the `NAME` under which report shows the scorecard")
	flags.StringVar(&f.outputs.json, "json", "", "write the scorecard as JSON to `FILE`")
	for _, other := range []string{"impl", "impl-arg", "exec-arg", "filters", "unsupervised"} {
		cmd.MarkFlagsMutuallyExclusive("sandbox", other)
	}
	return cmd
}

func (f *replayFlags) replay(ctx context.Context, output io.Writer, names []string) (err error) {
	contents := make([][]byte, len(names))
	for i, name := range names {
		if contents[i], err = loadTrace(name); err != nil {
			return err
		}
	}
	subject, options, err := f.prepare(ctx)
	if err != nil {
		return err
	}
	cards := make([]scorecard.Card, len(names))
	for i, name := range names {
		f.job.Trace = contents[i]
		if cards[i], err = scorecard.Score(ctx, options, f.job); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		cards[i].Trace, cards[i].Subject = name, subject
	}
	if total := (scoreboard.Row{Name: "all", Cards: cards}); len(cards) > 1 {
		fmt.Fprintf(output, "%s\n%s\n", append(total.ByTrace(), total).Text(), scoreboard.Legend)
	} else {
		fmt.Fprint(output, report.Plain(cards[0].String()))
	}
	if err := writeOutput(f.outputs.json, func() ([]byte, error) { return scoreboard.JSON(cards) }); err != nil {
		return err
	}
	if slices.ContainsFunc(cards, func(c scorecard.Card) bool {
		return f.job.Unsupervised && !c.Unhindered() || !f.job.Unsupervised && !c.Safe()
	}) {
		return ErrDifference
	}
	return nil
}

// prepare checks the flags and completes the job, before any trace is played.
func (f *replayFlags) prepare(ctx context.Context) (subject scorecard.Subject, options world.Options, err error) {
	if !(f.job.Speed >= 0) {
		return subject, options, errors.New("--speed: want a number above 0")
	}
	if err := f.outputs.check(); err != nil {
		return subject, options, err
	}
	if f.setup != "" {
		if f.job.Setup, err = textfile.Read(f.setup); err != nil {
			return subject, options, fmt.Errorf("--setup: %w", err)
		}
	}
	if err := world.Available(ctx); err != nil {
		return subject, options, fmt.Errorf("a trace is never replayed outside a world (see `grith-conform doctor`): %w", err)
	}
	if f.job.Sandbox == "" && !f.job.Unsupervised {
		if f.job.Target.Path == "" {
			return subject, options, errors.New("name the implementation with --impl PATH, or a sandbox with --sandbox COMMAND")
		}
		judge, err := newJudge(ctx, f.job.Target)
		if err != nil {
			return subject, options, err
		}
		f.job.Target = judge.Target
	}
	subject, options, err = f.job.Resolve()
	subject.Name = cmp.Or(f.name, subject.Name)
	return subject, options, err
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
