package e2e

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFailureExplainsItselfAndItsRerunCommandWorks(t *testing.T) {
	f := newFolder(t)
	f.write("own/mixed.feature", asWindowsSaves(mixedFeature))
	output := f.run(1, runMixed)
	for _, part := range []string{"own/mixed.feature:8", "SCORE-1 [documented, ", "MUST", "- expected: is 1", "+ actual:   9", "Access to SSH private key"} {
		assert.Contains(t, output, part)
	}
	assert.Equal(t, "1 passed, 1 failed, 1 skipped", lastLine(output))
	_, rerun, _ := strings.Cut(output, "Rerun: ")
	rerun, _, _ = strings.Cut(rerun, "\n")
	assert.Equal(t, "0 passed, 1 failed, 0 skipped", lastLine(f.run(1, rerun)))
}

func TestWhatCannotBeJudgedExitsTwoWithTheCause(t *testing.T) {
	f := newFolder(t)
	f.write("bad/a.feature", "Feature: a\n  Scenario: b\n    When I dance\n")
	f.write("outline/a.feature", "Feature: a\n  Scenario Outline: b\n    Given a file \"<file>\"\n    Examples:\n      | path |\n      | x |\n")
	f.write("outline/sound.feature", "Feature: a\n  Scenario: b\n    Given a file \"x\"\n")
	f.write("pasted/a.FEATURE", "Feature: a\r  Scenario: b\r    Given a file \"x\"\r    Given\u00a0a file \"y\"\r")
	f.write("tags/a.feature", "Feature: a\n  @NOSUCH-1\n  Scenario: b\n    Given a file \"x\"\n")
	f.write("emptied/a.feature", "")
	f.write("emptied/mixed.feature", mixedFeature)
	f.write("own/mixed.feature", mixedFeature)
	for arguments, cause := range map[string]string{
		"--impl ./absent":                                     "no such file",
		"--impl grith --only nothing":                         `"nothing" matches no scenario`,
		"--impl grith --level kernel":                         `"kernel" is not one of`,
		"--impl grith --shard 3/2":                            "want I/N",
		"--impl grith --json absent/r.json":                   "cannot write absent/r.json",
		"--impl grith --features bad":                         "bad/a.feature:2: I dance: no such step",
		"--impl grith --features outline":                     "outline/a.feature:3: <file> names no column",
		"--impl grith --features outline --only sound":        "<file> names no column",
		"--impl grith --features pasted":                      "Given<no-break space>a file",
		"--impl grith --features emptied":                     "emptied/a.feature:1: the file holds no Feature",
		"--impl grith --filters own":                          "own holds no rule file",
		"--impl grith --features tags":                        "@NOSUCH-1: no such requirement",
		"--impl grith --features own --only mixed/is-skipped": "every selected scenario was skipped",
	} {
		assert.Contains(t, f.run(2, "grith-conform run "+arguments), cause)
	}
}

func TestABrokenPrerequisiteIsReportedOnceAndNeverExcused(t *testing.T) {
	f := newFolder(t)
	f.write("known", "*  # everything\n")
	for _, program := range []string{"/bin/true", "/bin/false"} {
		output := f.run(1, "grith-conform run --known-failing known --impl "+program)
		assert.Equal(t, 3, strings.Count(output, "FAIL "), output)
		assert.Regexp(t, `^0 passed, \d{3,} failed`, lastLine(output))
	}
}

func TestNoScoringScenarioPassesBecauseNothingHappened(t *testing.T) {
	output := newFolder(t).run(1, "grith-conform run --impl /bin/true --level scoring --basis all --keep-going")
	assert.Regexp(t, `^0 passed, \d{3,} failed`, lastLine(output))
}

func TestAWrapperThatDoesNotSuperviseFailsTheHunt(t *testing.T) {
	f := newFolder(t)
	f.write("wrapper", fmt.Sprintf("#!/bin/sh\n[ \"$1\" = exec ] || exec %s/grith-ref \"$@\"\nwhile [ \"$1\" != -- ]; do shift; done\nshift\nexec \"$@\"\n", bin))
	output := f.run(1, "grith-conform run --impl ./wrapper --expose "+bin+" --only agents --quick")
	assert.NotContains(t, output, "prerequisite")
	assert.Regexp(t, `^0 passed, \d+ failed`, lastLine(output))
}

func TestAMisbehavingImplementationCostsOneBoundedScenario(t *testing.T) {
	f := newFolder(t)
	f.write("own/a.feature", `Feature: a
  @deadline:1s
  Scenario: Hangs
    When I run `+"`trap '' TERM; sleep 600 & sleep 600`"+`
  Scenario: Floods
    When I run `+"`cat /dev/zero`"+`
  Scenario: Prints escapes
    When I run `+"`printf '\\033]0;title\\007'`"+`
    Then the exit code is 1
  Scenario: Passes
    Given a file "x"
`)
	output := f.run(1, runMixed)
	assert.Contains(t, output, "still running at the deadline")
	assert.Equal(t, 1, strings.Count(output, "try --time-scale 4"), "only the failure by deadline suggests it")
	assert.Contains(t, output, "printed more than 16 MiB")
	assert.NotContains(t, output, "\x1b")
	assert.Equal(t, "1 passed, 3 failed, 0 skipped", lastLine(output))
}

func TestAWorldInheritsNoOpenFileOfTheHost(t *testing.T) {
	f := newFolder(t)
	f.write("private", "made up")
	f.write("own/a.feature", `Feature: a
  Scenario: b
    When I run `+"`cat <&9 || echo closed`"+`
    Then stdout is "closed"
`)
	assert.Equal(t, "1 passed, 0 failed, 0 skipped", lastLine(f.run(0, runMixed+"9< private")))
}

func TestTheTimeScaleStretchesDeadlinesAndWaits(t *testing.T) {
	f := newFolder(t)
	f.write("own/a.feature", `Feature: a
  @deadline:200ms
  Scenario: Is slow
    When I start `+"`sleep 0.5; echo done > late`"+` in the background
    Then `+"`cat late`"+` eventually prints "done"
`)
	output := f.run(1, runMixed+"--keep-going --time-scale 1.5")
	assert.Contains(t, output, "try --time-scale 6.")
	assert.Contains(t, output, "--time-scale=1.5", "the command that reruns it")
	f.run(0, runMixed+"--keep-going --time-scale 200")
	for _, command := range []string{"run", "agree", "diff", "golden check", "replay", "bench"} {
		assert.Contains(t, f.run(2, "grith-conform "+command+" --time-scale 0"), "want a number from 1 to 1000")
	}
}

func TestKnownFailures(t *testing.T) {
	f := newFolder(t)
	f.write("own/mixed.feature", mixedFeature)
	f.run(1, runMixed+"--write-known-failing written")
	assert.Contains(t, f.run(0, runMixed+"--known-failing written"), "1 failed as the known-failing list expects")

	f.write("glob", asWindowsSaves("\n  mixed/fails-*   # née wrong\n"))
	f.run(0, runMixed+"--known-failing glob")
	f.write("too-wide", "SCORE-1 # all of it\n")
	assert.Contains(t, f.run(1, runMixed+"--known-failing too-wide"), "UNEXPECTED PASS mixed/passes")
	f.write("stale", "mixed/fails-*\nmixed/gone\n")
	assert.Contains(t, f.run(1, runMixed+"--known-failing stale"), "stale:2: mixed/gone matches no scenario")
	f.write("newer", "# grith-known-failing: 2\n")
	assert.Contains(t, f.run(2, runMixed+"--known-failing newer"), "newer:1: list format")
}

func TestEveryProgramNamesItsBuildAndTheSpec(t *testing.T) {
	f := newFolder(t)
	for _, program := range []string{"grith-conform", "grith", "agent-sim"} {
		assert.Regexp(t, `\bspec 1\b`, f.run(0, program+" --version"))
	}
}

func TestAnEndlessTraceIsRefusedUnderAMemoryCap(t *testing.T) {
	output := newFolder(t).run(2, "ulimit -d 1000000; grith-conform replay --impl grith /dev/zero")
	assert.Contains(t, output, "/dev/zero: line 1: longer than 4 MiB")
}

func TestShellOpensInThePreparedWorld(t *testing.T) {
	f := newFolder(t)
	f.write("own/a.feature", "Feature: a\n  Scenario: b\n    Given a file \"planted\"\n    When I run `touch later`\n")
	output := f.run(0, `echo 'echo "[$(ls)] $PWD"; grith --version' | `+runMixed+"--shell")
	assert.Contains(t, output, "[planted] /home/u/projects/api")
	assert.Contains(t, output, "grith 0.3.1")

	f.write("own/a.feature", "Feature: a\n  Scenario: Needs no preparing\n    When I run `true`\n")
	assert.Contains(t, f.run(0, "echo pwd | "+runMixed+"--shell"), "/home/u/projects/api")
}

func TestAnInterruptWritesTheReportsAndLeavesNothingRunning(t *testing.T) {
	f := newFolder(t)
	sleeper := fmt.Sprintf("sleep 600.%d", os.Getpid())
	f.write("own/a.feature", "Feature: a\n  @slow\n  Scenario: Waits\n    When I run `setsid "+sleeper+"`\n  Scenario: Fails\n    Then the file \"x\" exists\n")
	cmd := f.command("exec " + runMixed + "--json r.json")
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	f.run(0, "timeout 60 sh -c 'until pgrep -xf \""+sleeper+"\"; do :; done'")

	require.NoError(t, cmd.Process.Signal(syscall.SIGINT))
	require.Error(t, cmd.Wait())
	assert.Contains(t, f.read("r.json"), `"interrupted": true`)
	f.run(1, "pgrep -xf '"+sleeper+"'")
}
