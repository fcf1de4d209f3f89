// Package execcmd holds the commands that start and manage supervised sessions:
// `exec`, `supervisor` and `profile`.
package execcmd

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/supervisor"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/version"
)

const execUsage = "usage: grith exec list | grith exec kill <session-id> | grith exec prune | " +
	"grith exec [--profile <name>] [--attach <pid>] -- <command> [args...]"

// NewExec returns the `exec` command.
func NewExec(a *app.App) *cobra.Command {
	var options supervisor.Options
	cmd := &cobra.Command{
		Use:   "exec [flags] -- COMMAND [ARGS...]",
		Short: "Run a tool under supervision",
		Long: `Run a tool under supervision, and exit with its status.

Each of its calls that is not routine is scored, then allowed, denied, or held
for your answer. With no terminal, a call that would be held is denied.

Without --, --profile or --attach, the words list, kill and prune manage sessions.`,
		Example: `  grith exec -- claude
  grith exec --profile codex --workspace-only -- codex
  grith exec --attach 4242
  grith exec list
  grith exec kill 9c4f1a2b
  grith exec prune`,
		RunE: a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
			attach := cmd.Flags().Changed("attach")
			switch {
			case attach && options.Attach <= 0:
				return app.UsageError("--attach takes the id of a running process")
			case len(args) == 0 && !attach:
				return errors.New(version.Hint(execUsage))
			case cmd.ArgsLenAtDash() < 0 && options.Profile == "" && !attach:
				verb, err := sessionVerb(args)
				if err != nil {
					return err
				}
				if verb != nil {
					return manage(cmd.Context(), cfg, verb)
				}
			}
			options.Command, options.Project = args, a.Project
			var err error
			if options.Policy, err = a.SessionPolicy(cfg); err != nil {
				return err
			}
			return supervise(cmd.Context(), cfg, options)
		}),
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // what follows the command's name is the tool's
	flags.StringVar(&options.Profile, "profile", "", "use this profile (default: by the command's `name`, else supervisor.default_profile)")
	flags.IntVar(&options.Attach, "attach", 0, "supervise the running process with this `pid`, more slowly")
	flags.BoolVar(&options.WorkspaceOnly, "workspace-only", false, "refuse file access outside the project")
	flags.BoolVar(&options.AllowQueued, "allow-queued", false, "with no terminal, allow and log the calls that would be held")
	flags.StringVar(&options.SyscallLog, "syscall-log", "", "write each scored or refused call and its decision to `file`")
	flags.StringVar(&options.Trace, "trace-syscalls-jsonl", "", "write every call to `file`, for 'profile audit'")
	return cmd
}

// sessionVerb returns the action that the arguments name, or nil if they name a tool.
func sessionVerb(args []string) (action, error) {
	switch {
	case args[0] == "kill" && len(args) == 2:
		return killSession(args[1]), nil
	case args[0] == "kill":
		return nil, errors.New(version.Hint("usage: grith exec kill <session-id>"))
	case args[0] != "list" && args[0] != "prune":
		return nil, nil
	case len(args) > 1:
		return nil, errors.New(version.Hint(execUsage))
	case args[0] == "list":
		return listSessions, nil
	}
	return pruneSessions, nil
}

func supervise(ctx context.Context, cfg *config.Config, options supervisor.Options) error {
	result, err := supervisor.Run(ctx, cfg, options)
	if limit, full := errors.AsType[*wire.SessionLimit](err); full {
		explainLimit(ctx, cfg, limit)
	}
	if err != nil {
		return explained(err)
	}
	fmt.Fprint(os.Stderr, summary(result))
	if result.ExitCode != 0 {
		return app.Exit(result.ExitCode)
	}
	return nil
}

// explained prints the cause and remedy that come with a daemon's refusal.
func explained(err error) error {
	if refusal, ok := errors.AsType[*client.Refusal](err); ok {
		fmt.Fprintln(os.Stderr, refusal.Explanation)
	}
	return err
}

func explainLimit(ctx context.Context, cfg *config.Config, limit *wire.SessionLimit) {
	fmt.Fprintf(os.Stderr, "\n  ⚠  Session limit reached — %d of %d.\n", limit.Active, limit.Limit)
	if daemon, err := client.Running(ctx, cfg); err == nil {
		running, _ := daemon.Sessions(ctx)
		fmt.Fprint(os.Stderr, "\n  Already running:\n")
		for _, session := range running {
			fmt.Fprintln(os.Stderr, "  "+row(session))
		}
	}
	fmt.Fprint(os.Stderr, version.Hint(`
  Options:
    • Close one:  grith exec kill <id>
    • Clear dead: grith exec prune
    • Allow more: raise supervisor.max_concurrent_sessions, then grith daemon restart

`))
}
