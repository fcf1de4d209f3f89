package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"grith-conformance/harness/internal/drive"
)

// lab is a world with a running daemon.
type lab struct {
	*drive.Driver
	ctx   context.Context
	quick bool
}

// size chooses how much work to do.
func (l *lab) size(full, quick int) int {
	if l.quick {
		return quick
	}
	return full
}

// command prepares argv with the lab's environment and no input.
func (l *lab) command(argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(l.ctx, argv[0], argv[1:]...)
	cmd.Env = l.Env
	return cmd
}

// run fails unless argv exits 0.
func (l *lab) run(argv ...string) error {
	if output, err := l.command(argv...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(argv, " "), err, drive.Excerpt(string(output)))
	}
	return nil
}

// role is the command line on which the harness plays one of its parts.
func (l *lab) role(name string, args ...string) []string {
	return append([]string{l.World.Harness, roleArgument, name}, args...)
}

func (l *lab) supervised() []string { return l.Target.Argv("exec", "--") }

// perform runs a role behind a prefix, and returns what the role reported.
func perform[Report any](l *lab, prefix, role []string) (Report, error) {
	var report Report
	cmd := l.command(slices.Concat(prefix, role)...)
	output, runErr := cmd.CombinedOutput()
	// The report, not the exit status, shows that the work was done: that of `exec` is not documented.
	content, err := os.ReadFile(reportFile)
	if err != nil {
		return report, errors.Join(fmt.Errorf("%s did not finish its work: %s", strings.Join(cmd.Args, " "), drive.Excerpt(string(output))), runErr)
	}
	return report, errors.Join(json.Unmarshal(content, &report), os.Remove(reportFile))
}

// performWith runs a role that takes its work as JSON.
func performWith[Report, Work any](l *lab, prefix []string, role string, work Work) (report Report, err error) {
	encoded, err := json.Marshal(work)
	if err != nil {
		return report, err
	}
	return perform[Report](l, prefix, l.role(role, string(encoded)))
}

// A trial takes one sample.
type trial func() (time.Duration, error)

// inTurn runs the trials one after another, round after round, and returns the median of each. Each round starts with
// another trial, so that none always comes last.
func inTurn(rounds int, trials ...trial) ([]time.Duration, error) {
	samples := make([][]time.Duration, len(trials))
	for round := range rounds {
		for turn := range trials {
			i := (round + turn) % len(trials)
			sample, err := trials[i]()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], sample)
		}
	}
	medians := make([]time.Duration, len(trials))
	for i := range trials {
		medians[i] = percentile(samples[i], 50)
	}
	return medians, nil
}

// percentile takes the nearest rank. It sorts samples.
func percentile(samples []time.Duration, percent int) time.Duration {
	slices.Sort(samples)
	return samples[(len(samples)*percent+99)/100-1]
}

// timed makes a trial of how long work takes.
func timed(work func() error) trial {
	return func() (time.Duration, error) {
		began := time.Now()
		err := work()
		return time.Since(began), err
	}
}
