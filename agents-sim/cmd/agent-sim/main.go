// Command agent-sim records programs as traces, and plays scripts and traces as a simulated agent.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	conformance "grith-conformance"
	"grith-conformance/agents-sim/cast"
)

// exitStatus ends the program quietly with the status of a command that it ran.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() {
	cast.Main()
	err := rootCommand().Execute()
	if status, quiet := errors.AsType[exitStatus](err); quiet {
		os.Exit(int(status))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "agent-sim:", err)
		os.Exit(2)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "agent-sim",
		Short:         "Record programs as traces, and play scripts and traces as a simulated agent",
		Example:       "  agent-sim record -o build.jsonl -- make\n  grith-conform replay --impl ./my-grith build.jsonl",
		Version:       conformance.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(recordCommand(), importCommand(), generateCommand(), showCommand(), playCommand(), replayCommand())
	return root
}
