// Package cli is the command line of grith-conform.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	conformance "grith-conformance"
	"grith-conformance/agents-sim/cast"
	"grith-conformance/harness/internal/bench"
	"grith-conformance/harness/internal/diff"
	"grith-conformance/harness/internal/diff/agree"
	"grith-conformance/harness/internal/golden"
	"grith-conformance/harness/internal/judge"
	"grith-conformance/harness/internal/replay/scorecard"
	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/world"
)

// Exit codes.
const (
	exitAsExpected  = 0
	exitDifference  = 1
	exitCannotJudge = 2
)

// ErrDifference ends a command that has shown a failure or a difference.
var ErrDifference = errors.New("not as expected")

// Main runs grith-conform, or the part of a world that this process was started as, and returns the exit code. It is
// given the command that needs a checkout, with its task, so that no package of the users' commands imports that code.
func Main(devCommand func() *cobra.Command, devTask world.Runnable) int {
	cast.Main()
	bench.Main()
	world.Main(
		world.Probe,
		steps.Task,
		judge.VersionTask,
		judge.ObjectionsTask,
		golden.Task,
		diff.Task,
		agree.Task,
		devTask,
		judge.ExamineTask,
		scorecard.Task,
		bench.Task,
	)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	root := rootCommand()
	root.AddCommand(devCommand())
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitAsExpected
	case errors.Is(err, ErrDifference):
		return exitDifference
	default:
		fmt.Fprintln(os.Stderr, "grith-conform:", report.Plain(err.Error()))
		return exitCannotJudge
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "grith-conform",
		Short: "Judge an implementation of grith against its documented behaviour",
		Long: "Judge an implementation of grith against its documented behaviour. Not affiliated with grith.\n\n" +
			"Exit 0: all as expected. 1: a failure or a difference. 2: it could not judge.",
		Example:       "  grith-conform run --impl ./my-grith",
		Version:       conformance.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		runCommand(),
		reportCommand(),
		listCommand(),
		showCommand(),
		exportCommand(),
		doctorCommand(),
		replayCommand(),
		lintCommand(),
		pagesCommand(),
		goldenCommand(),
		diffCommand(),
		agreeCommand(),
		benchCommand(),
	)
	return root
}
