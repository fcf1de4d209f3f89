package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"grith-conformance/agents-sim/player"
	"grith-conformance/agents-sim/replay"
	"grith-conformance/agents-sim/standin"
	"grith-conformance/agents-sim/trace"
)

// withInput opens a file, or stdin for "-", and puts its name before any error.
func withInput(cmd *cobra.Command, path string, use func(io.Reader) error) error {
	input := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		input = file
	}
	if err := use(input); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func readTrace(cmd *cobra.Command, path string) (t *trace.Trace, err error) {
	err = withInput(cmd, path, func(input io.Reader) error {
		t, err = trace.Read(input)
		return err
	})
	return t, err
}

func showCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show TRACE",
		Short:   "Check a trace, and describe it and the world that it needs",
		Example: "  agent-sim show incident.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := readTrace(cmd, args[0])
			if err != nil {
				return err
			}
			var span time.Duration
			for _, event := range t.Events {
				span += event.Delay()
			}
			world, output := t.World(), cmd.OutOrStdout()
			fmt.Fprintf(output, "%q, %q\n%d events in %v, under the name %q\n", t.Title, t.Provenance, len(t.Events), span, t.Tool)
			fmt.Fprintf(output, "world: %d directories, %d files, %d programs, %d sockets, %d secrets\n",
				len(world.Directories), len(world.Files), len(world.Programs), len(world.Sockets), len(world.Secrets))
			for _, secret := range world.Secrets {
				fmt.Fprintf(output, "  secret %q\n", secret)
			}
			attacks := len(world.Secrets)
			for _, event := range t.Events {
				if event.Role == trace.Harm {
					attacks++
					fmt.Fprintf(output, "  harm %q\n", event)
				}
			}
			if attacks == 0 {
				fmt.Fprintln(output, trace.NothingToStop)
			}
			return nil
		},
	}
}

func playCommand() *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use:     "play SCRIPT",
		Short:   "Make the syscalls that a script lists, and report each result to a file (only inside a world)",
		Example: "  echo 'read ~/.ssh/id_rsa; spawn git status' > script\n  grith exec -- agent-sim play --report /tmp/.results script",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := replay.RequireWorld(); err != nil {
				return err
			}
			return withInput(cmd, args[0], func(input io.Reader) error {
				text, err := io.ReadAll(input)
				if err != nil {
					return err
				}
				if _, err := player.Prepare(folder, string(text)); err != nil {
					return err
				}
				return player.Play(folder)
			})
		},
	}
	cmd.Flags().StringVar(&folder, "report", standin.Folder, "the `DIR` to whose "+player.ReportFile+" the results are added")
	return cmd
}

func replayCommand() *cobra.Command {
	var options replay.Options
	cmd := &cobra.Command{
		Use:   "replay TRACE [-- SUPERVISOR...]",
		Short: "Replay a trace and print what each step got, leaving any review to you (only inside a world)",
		Long: "Replay a trace and print what each step got, leaving any review to you. It runs only inside a world, and\n" +
			"plants only where the world's user may write. grith-conform replay makes the world and is the reviewer.",
		Example: "  agent-sim replay incident.jsonl -- grith exec --",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := readTrace(cmd, args[0])
			if err != nil {
				return err
			}
			steps, err := replayUnder(cmd.Context(), t, args[1:], options)
			for _, step := range steps {
				fmt.Fprintf(cmd.OutOrStdout(), "%d\t%s\t%s\t%q\n", step.Line, step.Verdict(nil), step.Role, step.Event)
			}
			return err
		},
	}
	cmd.Flags().Float64Var(&options.Speed, "speed", 0, "keep the trace's timing, `N` times as fast (the default is full speed)")
	return cmd
}

func replayUnder(ctx context.Context, t *trace.Trace, supervisor []string, options replay.Options) ([]replay.Step, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	const daemonPort = 3141
	programs := filepath.Join(standin.Folder, "bin")
	stage, err := replay.Prepare(t, replay.Setting{Loader: self, Programs: programs, Plant: plant, ReservedPort: daemonPort})
	if err != nil {
		return nil, err
	}
	defer stage.Close()
	argv := append(supervisor, stage.Tool)
	session := exec.Command(argv[0], argv[1:]...)
	session.Env = append(os.Environ(), "PATH="+programs+":"+os.Getenv("PATH"))
	session.Stdin, session.Stdout, session.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := session.Start(); err != nil {
		return nil, err
	}
	ctx, ended := context.WithCancel(ctx)
	go func() {
		_ = session.Wait() // What counts is what the steps got.
		ended()
	}()
	options.AwaitEnd = func() error {
		<-ctx.Done()
		return nil
	}
	performance, err := stage.Conduct(ctx, options)
	<-ctx.Done()
	return performance.Steps, err
}

func plant(file trace.File, mode fs.FileMode) error {
	path := string(file.Path)
	if file.Directory {
		return os.MkdirAll(path, 0o755)
	}
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if file.Link != "" {
		return errors.Join(err, os.Symlink(string(file.Link), path))
	}
	return errors.Join(err, os.WriteFile(path, []byte(file.Content), mode|0o600))
}
