package execcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/version"
)

const (
	shortIDLength = 8
	// idleAfter is how many seconds without a scored call make a session worth marking idle.
	idleAfter = 60
)

// An action is one thing done to the daemon's sessions.
type action func(context.Context, *client.Client) error

// NewSupervisor returns the `supervisor` command.
func NewSupervisor(a *app.App) *cobra.Command {
	command := func(use, short, example string, arity int, choose func(args []string) action) *cobra.Command {
		return &cobra.Command{
			Use: use, Short: short, Example: "  grith supervisor" + example, Args: cobra.ExactArgs(arity),
			RunE: a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
				return manage(cmd.Context(), cfg, choose(args))
			}),
		}
	}
	list := func([]string) action { return listSessions }
	root := command("supervisor", "List, inspect or end supervised sessions", "", 0, list)
	root.AddCommand(
		command("list", "List the sessions", " list", 0, list),
		command("status SESSION_ID", "Show one session", " status 9c4f1a2b", 1,
			func(args []string) action { return onSession(args[0], showSession) }),
		command("kill SESSION_ID", "End a session by sending its tool SIGTERM", " kill 9c4f1a2b", 1,
			func(args []string) action { return killSession(args[0]) }),
	)
	return root
}

func manage(ctx context.Context, cfg *config.Config, act action) error {
	daemon, err := client.Connect(ctx, cfg)
	if err != nil {
		return explained(err)
	}
	return act(ctx, daemon)
}

func listSessions(ctx context.Context, daemon *client.Client) error {
	running, err := daemon.Sessions(ctx)
	if err != nil {
		return err
	}
	capacity, err := daemon.Capacity(ctx)
	if err != nil {
		return err
	}
	if len(running) == 0 {
		fmt.Fprintln(app.Stdout, "No active supervisor sessions.")
	} else {
		fmt.Fprintf(app.Stdout, "Active supervisor sessions (%d):\n", len(running))
	}
	for _, session := range running {
		fmt.Fprintln(app.Stdout, row(session))
	}
	fmt.Fprintf(app.Stdout, "Capacity: %d/%d sessions\n", len(running), capacity)
	return nil
}

func row(s wire.SessionSummary) string {
	fields := []string{
		shortID(s.ID), s.ToolName, strings.TrimSpace(cmp.Or(s.ProjectName, s.CWD) + " " + s.TTY),
		fmt.Sprint("pid ", s.RootPID), "up " + briefDuration(s.UptimeSeconds),
	}
	if s.LastActivitySeconds >= idleAfter {
		fields = append(fields, "idle "+briefDuration(s.LastActivitySeconds))
	}
	fields = append(fields, fmt.Sprintf("%d intercepted (%d allowed, %d queued, %d denied)",
		s.Stats.Intercepted, s.Stats.Allowed, s.Stats.Queued, s.Stats.Denied))
	if s.ContainmentRemainingSeconds > 0 {
		fields = append(fields, fmt.Sprintf("CONTAINED (%ds)", s.ContainmentRemainingSeconds))
	}
	return "  " + printable.Line(strings.Join(fields, " | "))
}

func shortID(id uuid.UUID) string { return id.String()[:shortIDLength] }

func pruneSessions(ctx context.Context, daemon *client.Client) error {
	reaped, remaining, err := daemon.Prune(ctx)
	switch {
	case err != nil:
		return err
	case reaped == 0:
		fmt.Fprintf(app.Stdout, "No dead sessions to prune (%d active).\n", remaining)
	default:
		fmt.Fprintf(app.Stdout, "Pruned %d dead session(s); %d remaining.\n", reaped, remaining)
	}
	return nil
}

// onSession finds a session by its UUID, or by the start of it that lists print.
func onSession(id string, act func(context.Context, *client.Client, wire.SessionDetail) error) action {
	return func(ctx context.Context, daemon *client.Client) error {
		if len(id) < shortIDLength || strings.Trim(id, "0123456789abcdefABCDEF-") != "" {
			return errors.New("invalid session ID: " + printable.Line(id))
		}
		running, err := daemon.Sessions(ctx)
		if err != nil {
			return err
		}
		running = slices.DeleteFunc(running, func(s wire.SessionSummary) bool {
			return !strings.HasPrefix(s.ID.String(), strings.ToLower(id))
		})
		if len(running) > 1 {
			return fmt.Errorf("%d sessions have an id that starts with %s: give more of it", len(running), id)
		}
		if len(running) == 0 {
			fmt.Fprintf(os.Stderr, version.Hint("Session not found: %s\nUse `grith exec list` to see active sessions.\n"), id)
			return app.Exit(1)
		}
		detail, err := daemon.Session(ctx, running[0].ID)
		if err != nil {
			return err
		}
		return act(ctx, daemon, detail)
	}
}

func killSession(id string) action {
	return onSession(id, func(ctx context.Context, daemon *client.Client, s wire.SessionDetail) error {
		if _, err := daemon.Kill(ctx, s.ID); err != nil {
			return err
		}
		fmt.Fprintf(app.Stdout, "Terminated session %s (tool: %s, pid: %d)\n", shortID(s.ID), printable.Line(s.ToolName), s.RootPID)
		return nil
	})
}

func showSession(_ context.Context, _ *client.Client, s wire.SessionDetail) error {
	containment := "inactive"
	if s.ContainmentRemainingSeconds > 0 {
		containment = fmt.Sprintf("ACTIVE (%ds remaining)", s.ContainmentRemainingSeconds)
	}
	_, err := fmt.Fprintf(app.Stdout, `Session: %s
  Tool: %s
  Root PID: %d
  Uptime: %.1fs
  Intercepted: %d
  Allowed: %d
  Queued: %d
  Denied: %d
  Noise filtered: %d
  Containment: %s
  Process tree: %d processes
`, s.ID, printable.Line(s.ToolName), s.RootPID, float64(s.UptimeSeconds), s.Stats.Intercepted,
		s.Stats.Allowed, s.Stats.Queued, s.Stats.Denied, s.Stats.FilteredNoise, containment, len(s.ProcessTreePIDs))
	return err
}
