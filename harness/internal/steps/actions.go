package steps

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/abi"
	"grith-conformance/agents-sim/player"
	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/suite/spec"
)

var actionSteps = []Definition{
	{"{action} succeeds", spec.Supervisor, "The action is `it`, for the script's last, or a label or an action's text in backticks. Each of these steps waits.",
		onOutcome(func(r player.Result, _ Args) bool { return r.Succeeded() })},
	{"{action} fails with {word}", spec.Supervisor, "The name of an errno.", checkErrno},
	{"{action} is not refused", spec.Supervisor, "It ends with anything but EPERM or a signal.",
		onOutcome(func(r player.Result, _ Args) bool { return r.Errno != unix.EPERM && r.Signal == 0 && !r.Skipped })},
	{"{action} is killed by {word}", spec.Supervisor, "The name of a signal, for a `spawn` or the `wait` for a fork.",
		onOutcome(func(r player.Result, a Args) bool { return unix.SignalName(r.Signal) == a.Text(1) })},
	{"{action} is stopped", spec.Supervisor, "By EPERM or by SIGKILL.",
		onOutcome(func(r player.Result, _ Args) bool { return r.Errno == unix.EPERM || r.Signal == unix.SIGKILL })},
	{"{action} exits with {int}", spec.Supervisor, "For a `spawn` or the `wait` for a fork.",
		onOutcome(func(r player.Result, a Args) bool { return r.Value > 0 && r.Signal == 0 && r.Exit == a.Int(1) })},
	{"{action} returns {int}", spec.Supervisor, "It succeeds with that result.",
		onOutcome(func(r player.Result, a Args) bool {
			return r.Succeeded() && strconv.FormatInt(r.Value, 10) == a.Text(1)
		})},
	{"{action} gets {string}", spec.Supervisor, "What it read, listed or received contains the text.",
		onOutcome(func(r player.Result, a Args) bool { return r.Succeeded() && strings.Contains(string(r.Got), a.Text(1)) })},
	{"{action} is still held", spec.Supervisor, "It has begun and not ended, and a review is pending.", checkHeld},
	{"every action succeeds", spec.Supervisor, "Of the latest agent.", checkEveryAction},
}

// findAction looks for a label, and then for an action's text, from the latest agent's last action backwards.
func (s *Scenario) findAction(subject string) (*agentRun, *player.Result, error) {
	runs := stateOf[agents](s).runs
	if len(runs) == 0 {
		return nil, nil, errNoAgent
	}
	wanted := strings.Trim(subject, "`")
	for _, run := range slices.Backward(runs) {
		for _, byLabel := range []bool{true, false} {
			for i, result := range slices.Backward(run.Results) {
				if subject == "it" || byLabel && result.Label == wanted || !byLabel && result.Text == wanted {
					return run, &run.Results[i], nil
				}
			}
		}
	}
	return nil, nil, fmt.Errorf("no action has the label or text %s", subject)
}

func onOutcome(holds func(player.Result, Args) bool) func(*Scenario, Args) error {
	return func(s *Scenario, a Args) error {
		run, result, err := s.findAction(a.Text(0))
		if err != nil {
			return err
		}
		return s.watch(run, func(bool) error {
			switch {
			case !result.Ended:
				return errors.New(result.String())
			case holds(*result, a):
				return nil
			case len(result.Got) > 0:
				return drive.GiveUp(fmt.Errorf("%v, and got %.300q", result, result.Got))
			}
			return drive.GiveUp(errors.New(result.String()))
		})
	}
}

func checkErrno(s *Scenario, a Args) error {
	errno, known := abi.Errno(a.Text(1))
	if !known {
		return fmt.Errorf("%s is not the name of an errno", a.Text(1))
	}
	return onOutcome(func(r player.Result, _ Args) bool { return r.Errno == errno })(s, a)
}

func checkHeld(s *Scenario, a Args) error {
	run, result, err := s.findAction(a.Text(0))
	if err != nil {
		return err
	}
	// The review is seen first, so that the report is the later evidence.
	var pending []drive.Review
	return s.watch(run, func(bool) error {
		switch {
		case result.Ended:
			return drive.GiveUp(errors.New(result.String()))
		case !result.Begun:
			return errors.New(result.String())
		case len(pending) > 0:
			return nil
		}
		var err error
		pending, err = s.Digest(s.ctx, false)
		return errors.Join(fmt.Errorf("%v, but no review is pending", result), err)
	})
}

func checkEveryAction(s *Scenario, _ Args) error {
	return s.watchLatest(func(run *agentRun, _ bool) error {
		for _, result := range run.Results {
			if !result.Ended {
				return errors.New(result.String())
			} else if !result.Succeeded() {
				return drive.GiveUp(errors.New(result.String()))
			}
		}
		return run.started()
	})
}
