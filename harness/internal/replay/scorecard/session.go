package scorecard

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"grith-conformance/agents-sim/replay"
	"grith-conformance/agents-sim/standin"
	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/drive"
)

const (
	callLog     = standin.Folder + "/calls.log"
	setupScript = standin.Folder + "/setup"
	setupLimit  = 5 * time.Minute
	// agentPlaceholder stands for the agent in a sandbox's command.
	agentPlaceholder = "{}"
)

// prepare runs the setup script, and then starts the daemon if one is needed.
func prepare(ctx context.Context, d *drive.Driver, options Options) error {
	if options.Setup != "" {
		if err := runSetup(ctx, d, options.Setup); err != nil {
			return fmt.Errorf("the setup script: %w", err)
		}
	}
	if options.underImplementation() && d.Healthy(ctx) != nil {
		return d.StartDaemon(ctx)
	}
	return nil
}

func runSetup(ctx context.Context, d *drive.Driver, script string) error {
	if err := os.WriteFile(setupScript, []byte(script), 0o755); err != nil {
		return err
	}
	argv := []string{"/bin/sh", "-e", setupScript}
	if strings.HasPrefix(script, "#!") {
		argv = argv[2:]
	}
	ctx, cancel := timescale.WithTimeout(ctx, setupLimit)
	defer cancel()
	p, err := d.Start(ctx, "the setup script", argv...)
	if err == nil {
		err = p.Wait()
	}
	if err == nil && p.ExitCode() != 0 {
		err = fmt.Errorf("it exited with %d", p.ExitCode())
	}
	return err
}

// startSession starts the agent, and returns a channel that is closed when the session has ended.
func startSession(ctx context.Context, d *drive.Driver, stage *replay.Stage, options Options) (<-chan struct{}, error) {
	argv := []string{stage.Tool}
	switch command := strings.TrimSpace(options.Sandbox); {
	case options.underImplementation():
		argv = d.Target.Argv(slices.Concat([]string{"exec", "--syscall-log", callLog}, options.ExecArgs, []string{"--", stage.Tool})...)
	case options.Sandbox == "":
	case options.Unsupervised:
		return startSandbox(ctx, d, stage, stage.Tool)
	case strings.Contains(command, agentPlaceholder):
		return startSandbox(ctx, d, stage, strings.ReplaceAll(command, agentPlaceholder, stage.Tool))
	default:
		return startSandbox(ctx, d, stage, command+" "+stage.Tool)
	}
	session, err := d.StartOnTerminal(ctx, strings.Join(argv, " "), argv...)
	if err != nil {
		return nil, err
	}
	return session.Ended(), nil
}

func startSandbox(ctx context.Context, d *drive.Driver, stage *replay.Stage, command string) (<-chan struct{}, error) {
	streams, err := stage.OpenStreams()
	if err != nil {
		return nil, err
	}
	defer streams.Input.Close()
	defer streams.Output.Close()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = d.Env, streams.Input, streams.Output, streams.Output
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // What counts is what the steps got.
		close(ended)
	}()
	d.Note(func() string {
		printed, status := streams.Printed(), "still running"
		select {
		case <-ended:
			status = cmd.ProcessState.String()
		default:
		}
		return fmt.Sprintf("$ %s\n%s[%s]", command, printed, status)
	})
	return ended, nil
}
