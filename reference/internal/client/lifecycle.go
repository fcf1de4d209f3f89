package client

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/plumbing/process"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/instance"
)

// Variables by which `daemon start` learns its part. The first two are grith's own.
const (
	// EnvForeground makes it serve in this process.
	EnvForeground = "GRITH_DASHBOARD_CHILD"
	// EnvPersistent keeps a foreground daemon from leaving when idle.
	EnvPersistent = "GRITH_DASHBOARD_PERSISTENT"
	// EnvDetached says that a parent waits, on stderr, for a start-up error or the end of file.
	EnvDetached = "GRITH_DASHBOARD_DETACHED"
	// EnvOnDemand asks for a daemon that leaves when idle, with nothing printed or opened.
	EnvOnDemand = "GRITH_DASHBOARD_ON_DEMAND"
)

const (
	startTimeout = 12 * time.Second
	stopTimeout  = 5 * time.Second
)

// Launch starts a detached daemon, and returns when it serves or has said why it cannot. Losing
// the port to another daemon that was started at the same moment is no failure.
func Launch(ctx context.Context, cfg *config.Config, persistent bool) (Finding, error) {
	env := []string{EnvForeground + "=1", EnvDetached + "=1", EnvOnDemand + "=", EnvPersistent + "="}
	if persistent {
		env = append(env, EnvPersistent+"=1")
	}
	cmd, launchErr := runStart(cfg, env...)
	if cmd != nil {
		_ = cmd.Process.Release()
	}
	var f Finding
	var err error
	process.Poll(startTimeout, func() bool {
		f, err = Survey(ctx, cfg)
		return err != nil || f.Occupant != Unresponsive
	})
	switch {
	case err != nil || f.Occupant == Daemon:
		return f, err
	case launchErr != nil:
		return f, launchErr
	}
	return f, fmt.Errorf("the daemon does not answer on port %d; see %s", f.Port(), cfg.Paths.SupervisorLog())
}

// autoStart goes through a process that exits at once, so that the daemon is not the caller's
// child: a supervisor waits for all of its children.
func autoStart(cfg *config.Config) error {
	cmd, err := runStart(cfg, EnvOnDemand+"=1", EnvForeground+"=")
	if cmd != nil {
		go func() { _ = cmd.Wait() }() // a supervisor's own wait loop may get there first
	}
	return err
}

// runStart runs `daemon start` until it closes its stderr, and returns the error printed there.
func runStart(cfg *config.Config, env ...string) (*exec.Cmd, error) {
	cmd, err := instance.Self(cfg, "daemon", "start")
	if err != nil {
		return nil, err
	}
	report, stderr, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer report.Close()
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), stderr
	err = cmd.Start()
	stderr.Close()
	if err != nil {
		return nil, err
	}
	_ = report.SetReadDeadline(time.Now().Add(startTimeout)) // pipes support deadlines
	text, err := io.ReadAll(io.LimitReader(report, maxErrorBytes))
	if err != nil {
		return cmd, fmt.Errorf("the daemon did not start within %v", startTimeout)
	}
	return cmd, PrintedError(text)
}

// printedError is what a run of this program gave as the cause of its failure.
type printedError string

func (e printedError) Error() string { return string(e) }

// PrintedError recovers the error from what a run of this program wrote to stderr, if it failed.
func PrintedError(stderr []byte) error {
	if _, message, failed := bytes.Cut(append([]byte("\n"), stderr...), []byte("\nError: ")); failed {
		return printedError(strings.TrimSpace(string(message)))
	}
	return nil
}

// Stop asks a daemon of ours to stop, and sends SIGTERM if it will not listen and is identified.
// It reports whether the request was accepted and whether the daemon has gone.
func (f Finding) Stop(ctx context.Context) (accepted, stopped bool) {
	if f.Health.IsOurs() {
		accepted = newClient(f.cfg, f.endpoint).Do(ctx, wire.Shutdown, nil, nil) == nil
	}
	if !accepted && (!f.Identified() || f.Record.Process.Signal(unix.SIGTERM) != nil) {
		return false, false
	}
	// The lock is the last thing that a daemon gives up, and an orphan may have no other trace.
	if f.Record.Process.PID == 0 {
		return accepted, process.Poll(stopTimeout, func() bool { return !instance.IsClaimed(f.cfg.Paths) })
	}
	return accepted, f.Record.Process.Wait(stopTimeout)
}

// Keep makes a daemon that was started on demand stay when it is idle.
func (f Finding) Keep(ctx context.Context) error {
	return newClient(f.cfg, f.endpoint).Do(ctx, wire.Keep, nil, nil)
}

// PairingLink mints a code, and returns the link by which one browser can use it.
func (f Finding) PairingLink(ctx context.Context) (string, error) {
	var answer wire.PairCode
	err := newClient(f.cfg, f.endpoint).Do(ctx, wire.MintPairCode, nil, &answer)
	return f.URL() + "/#pair=" + answer.Code, err
}
