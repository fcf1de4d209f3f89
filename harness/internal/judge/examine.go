package judge

import (
	"os/exec"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/world"
)

// Examination is what a world's user may do on this machine. A field that starts with No is empty when all is well.
type Examination struct {
	NoPtrace, NoSeccomp string
	// Unusable says, by name, what is wrong with each program that will not do.
	Unusable map[string]string
}

// ExamineTask tries what a supervisor needs, and looks for the given programs.
var ExamineTask = world.Task[[]string, Examination]{Name: "examine", Func: examine}

func examine(_ *world.Inside, programs []string) (Examination, error) {
	e := Examination{Unusable: map[string]string{}}
	runtime.LockOSThread()
	traced := exec.Command("/bin/sh", "-c", ":")
	traced.SysProcAttr = &syscall.SysProcAttr{Ptrace: true}
	// The child stays stopped at its exec until the world ends.
	if err := traced.Start(); err != nil {
		e.NoPtrace = err.Error()
	}
	// A kernel that has filters gets as far as reading the null program.
	if err := unix.Prctl(unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, 0, 0, 0); err == unix.EINVAL { //nolint:errorlint // a bare errno
		e.NoSeccomp = err.Error()
	}
	for _, program := range programs {
		if err := steps.Unusable(program); err != nil {
			e.Unusable[program] = err.Error()
		}
	}
	return e, nil
}

// CanRun reports whether a machine has what the scenario needs.
func (j *Judge) CanRun(scenario suite.Scenario, machine Examination) bool {
	_, skipped := j.skip(scenario)
	missing := func(program string) bool { return machine.Unusable[program] != "" }
	return !skipped && !slices.ContainsFunc(scenario.Programs, missing) &&
		(scenario.Level != spec.Supervisor || machine.NoPtrace+machine.NoSeccomp == "")
}
