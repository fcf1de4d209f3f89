package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"grith-conformance/harness/internal/judge"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/world"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Say what this machine can run, and the remedy for what it cannot",
		Example: "  grith-conform doctor",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := new(suiteFlags).load(steps.NewBinder())
			if err != nil {
				return err
			}
			needed := map[string]bool{}
			for _, scenario := range s.Scenarios {
				for _, program := range scenario.Programs {
					needed[program] = true
				}
			}
			j := &judge.Judge{NoWorld: world.Available(cmd.Context())}
			programs := slices.Sorted(maps.Keys(needed))
			machine, err := judge.ExamineTask.Run(cmd.Context(), world.Options{Scratch: j.NoWorld != nil}, programs)
			if err != nil {
				return errors.Join(j.NoWorld, err)
			}
			return writeDiagnosis(cmd.OutOrStdout(), j, machine, programs, s.Scenarios)
		},
	}
}

func writeDiagnosis(out io.Writer, j *judge.Judge, machine judge.Examination, programs []string, scenarios []suite.Scenario) error {
	var conclusion error
	check := func(subject, problem, remedy string) {
		if problem == "" {
			fmt.Fprintf(out, "ok       %s\n", subject)
			return
		}
		fmt.Fprintf(out, "missing  %s: %s\n", subject, problem)
		if remedy != "" {
			fmt.Fprintf(out, "         Remedy: %s\n", remedy)
		}
		conclusion = ErrDifference
	}
	fmt.Fprintf(out, "%s, %s\n", judge.Kernel(), runtime.GOARCH)
	noWorld := ""
	if j.NoWorld != nil {
		noWorld = j.NoWorld.Error()
	}
	check("worlds (user, mount, network and PID namespaces)", noWorld, "") // the error has the remedy, if one is known
	check("ptrace of a child", machine.NoPtrace, "set kernel.yama.ptrace_scope to 0 or 1; in Docker allow ptrace")
	check("seccomp filters", machine.NoSeccomp, "use a kernel built with CONFIG_SECCOMP_FILTER")
	for _, program := range programs {
		check(program, machine.Unusable[program], "install it under /usr or /opt, or give its folder to --expose")
	}
	for _, level := range spec.Levels {
		runnable, total := 0, 0
		for _, scenario := range scenarios {
			if scenario.Level == level {
				total++
				if j.CanRun(scenario, machine) {
					runnable++
				}
			}
		}
		fmt.Fprintf(out, "%-10s %d of %d scenarios can run\n", level, runnable, total)
	}
	return conclusion
}
