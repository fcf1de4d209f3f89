package judge

import (
	"os/exec"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/world"
)

// Examination is what a world's user may do on this machine. A field that starts with No is empty when all is well.
type Examination struct {
	NoPtrace, NoSeccomp string
	MissingPrograms     []string
}

// ExamineTask tries what a supervisor needs, and looks for the given programs.
var ExamineTask = world.Task[[]string, Examination]{Name: "examine", Func: examine}

func examine(_ *world.Inside, programs []string) (Examination, error) {
	var e Examination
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
	e.MissingPrograms = slices.DeleteFunc(programs, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
	return e, nil
}

// CanRun reports whether a machine has what the scenario needs.
func (j *Judge) CanRun(scenario suite.Scenario, machine Examination) bool {
	_, skipped := j.skip(scenario)
	missing := func(program string) bool { return slices.Contains(machine.MissingPrograms, program) }
	return !skipped && !slices.ContainsFunc(scenario.Programs, missing) &&
		(scenario.Level != spec.Supervisor || machine.NoPtrace+machine.NoSeccomp == "")
}
