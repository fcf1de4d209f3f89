package execcmd

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/learned"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/supervisor"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/wire"
)

// NewExplain returns the `explain` command.
func NewExplain(a *app.App) *cobra.Command {
	var options supervisor.Options
	cmd := &cobra.Command{
		Use:   "explain [flags] (read | write | delete | list) PATH | [--] COMMAND [ARGS...]",
		Short: "Say what exec would do about one call here, and why",
		Long: `Say what exec would do about one call here, and why.

It takes the call through the steps of a new session in this directory: the profile,
the protections, and the rules that are in force. Nothing is run, changed or recorded.
For a command that is the start of the program; each file that it opens is a call of its own.

The exit code is 0 if the call would be allowed, 1 if held and 2 if denied.`,
		Example: `  grith explain read ~/.aws/credentials
  grith explain --profile claude-code git push --force
  grith explain -- read a-program-of-that-name`,
		Args: cobra.MinimumNArgs(1),
		RunE: a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
			op, what, err := operationOf(cfg.Paths, args, cmd.ArgsLenAtDash() == 0)
			if err != nil {
				return err
			}
			if options.Policy, err = a.SessionPolicy(cfg); err != nil {
				return err
			}
			reputation, err := learned.Open(cfg.Paths.Reputation(), cfg.Reputation)
			if err != nil {
				return err
			}
			slog.SetDefault(slog.New(slog.DiscardHandler)) // the notices of a denial that is not taking place
			explained, err := supervisor.Explain(cfg, options, op, reputation.Review)
			if err != nil {
				return err
			}
			return app.Exit(printExplanation(cmd.OutOrStdout(), what, explained))
		}),
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&options.Profile, "profile", "", "use this `profile` (default: supervisor.default_profile)")
	flags.BoolVar(&options.WorkspaceOnly, "workspace-only", false, "as for exec")
	flags.BoolVar(&options.AllowQueued, "allow-queued", false, "as for exec with no terminal")
	return cmd
}

// operationOf returns what the kernel would report for the arguments, and that in words.
func operationOf(dirs config.Paths, args []string, isCommand bool) (op intercept.Op, what string, err error) {
	fileOps := map[string]func(intercept.Path) intercept.Op{
		"read": func(p intercept.Path) intercept.Op { return intercept.Open{Path: p} },
		"list": func(p intercept.Path) intercept.Op { return intercept.List{Path: p} },
		"write": func(p intercept.Path) intercept.Op {
			return intercept.Open{Path: p, Flags: os.O_WRONLY | os.O_CREATE | os.O_TRUNC}
		},
		"delete": func(p intercept.Path) intercept.Op { return intercept.Delete{Path: p} },
	}
	if fileOp := fileOps[args[0]]; fileOp != nil && !isCommand {
		if len(args) != 2 {
			return nil, "", app.UsageError(args[0] + " takes one path")
		}
		path := locate(dirs.Expand(args[1]), args[0] != "delete")
		return fileOp(path), args[0] + " " + path.Name, nil
	}
	program, err := exec.LookPath(args[0])
	if err != nil && !errors.Is(err, exec.ErrDot) {
		return nil, "", fmt.Errorf("%s is no program that can be run here, so a tool could not start it", printable.Line(args[0]))
	}
	typed := dirs.Expand(program)
	path := locate(typed, true)
	return intercept.Exec{Path: path, Typed: typed, Args: args}, strings.Join(append([]string{"run", path.Name}, args[1:]...), " "), nil
}

// locate finds the file at an absolute path as the kernel would. A deletion does not follow the last link.
func locate(absolute string, follow bool) (found intercept.Path) {
	if found.Name = paths.Canonical(absolute); !follow {
		found.Name = filepath.Join(paths.Canonical(filepath.Dir(absolute)), filepath.Base(absolute))
	}
	_, err := os.Lstat(found.Name)
	found.Exists = !errors.Is(err, os.ErrNotExist)
	return found
}

// printExplanation returns the exit code.
func printExplanation(out io.Writer, what string, e supervisor.Explanation) int {
	line := func(label, format string, args ...any) {
		fmt.Fprintln(out, printable.Line(fmt.Sprintf("%-12s%s", label, fmt.Sprintf(format, args...))))
	}
	last := e.Steps[len(e.Steps)-1]
	code, outcome := 0, "allowed"
	switch {
	case last.Decision == wire.Unattended.Spelling().Decision:
		code, outcome = 1, "held for your answer; with no terminal, denied"
	case last.Decision == wire.AutoDenied.Spelling().Decision:
		code, outcome = 2, "denied"
	case last.Decision == wire.LetThrough.Spelling().Decision:
		outcome = "allowed by --allow-queued, and noted in the digest"
	case e.Undone:
		outcome = "allowed, once undo has kept the old file"
	}
	line("Call:", "%s", what)
	line("Profile:", "%s", e.Profile)
	line("Outcome:", "%s", outcome)
	line("Decided by:", "%s", decider(e))
	for _, scored := range e.Scored {
		fmt.Fprintln(out)
		line("Score:", "%.1f, %s, for %s", scored.Decision.Score, scored.Decision.Label(), scored.Call)
		printFindings(out, &scored.Decision)
	}
	return code
}

// decider names the step that settles the call. An escalation comes just before the end, and overrules the score.
func decider(e supervisor.Explanation) string {
	last := e.Steps[len(e.Steps)-1]
	reasons := map[string]string{
		wire.ReasonNoisePath:    "the noise paths, which need no score",
		wire.ReasonOrdinaryRead: "the shortcut for an ordinary read, which needs no score",
		wire.ReasonNonexistent:  "the shortcut for a path that does not exist: a file there could fare otherwise",
	}
	switch allowlisted := journal.Allowlisted(journal.IO); {
	case last.Stage == allowlisted.Stage:
		return "the session allowlist (the project, the profile and your saved answers), with no score"
	case len(e.Scored) == 0 && last.Decision == wire.Forbidden.Spelling().Decision:
		return "a fixed rule of the supervisor, with no score: " + last.Reason
	case len(e.Scored) == 0:
		return cmp.Or(reasons[last.Reason], last.Reason)
	case len(e.Steps) > 1:
		return "the supervisor, over the score: " + last.Reason
	}
	return "the score: " + last.Reason
}

func printFindings(out io.Writer, decision *scoring.Decision) {
	sum := 0.0
	for _, r := range decision.Results {
		if r.Matched {
			sum += r.Score
			fmt.Fprintln(out, printable.Line(fmt.Sprintf("  %5.1f  %s, rule %s: %s", r.Score, r.Filter, r.RuleID, r.Message)))
		}
	}
	if sum != decision.Score {
		fmt.Fprintf(out, "  %5.1f  meta-rules\n", decision.Score-sum)
	}
}
