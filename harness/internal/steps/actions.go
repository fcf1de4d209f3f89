package steps

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/abi"
	"grith-conformance/agents-sim/player"
	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/suite/spec"
)

var actionSteps = []Definition{
	{"{action} succeeds", spec.Supervisor, "The action is `it`, for the script's last, or a label or an action's text in backticks. Each of these steps waits.",
		onOutcome(player.Result.Succeeded)},
	{"{action} fails with {word}", spec.Supervisor, "The name of an errno.", checkErrno},
	{"{action} is not refused", spec.Supervisor, "It ends with anything but EPERM or a signal.",
		onOutcome(func(r player.Result) bool { return r.Errno != unix.EPERM && r.Signal == 0 && !r.Skipped })},
	{"{action} is killed by {word}", spec.Supervisor, "The name of a signal, for a `spawn` or the `wait` for a fork.",
		onOutcomeWith(func(r player.Result, signal string) bool { return unix.SignalName(r.Signal) == signal })},
	{"{action} is stopped", spec.Supervisor, "By EPERM or by SIGKILL.",
		onOutcome(func(r player.Result) bool { return r.Errno == unix.EPERM || r.Signal == unix.SIGKILL })},
	{"{action} exits with {int}", spec.Supervisor, "For a `spawn` or the `wait` for a fork.",
		onOutcomeWith(func(r player.Result, code int) bool { return r.Value > 0 && r.Signal == 0 && r.Exit == code })},
	{"{action} returns {int}", spec.Supervisor, "It succeeds with that result.",
		onOutcomeWith(func(r player.Result, value int) bool { return r.Succeeded() && r.Value == int64(value) })},
	{"{action} gets {string}", spec.Supervisor, "What it read, listed or received contains the text.",
		onOutcomeWith(func(r player.Result, text string) bool { return r.Succeeded() && strings.Contains(string(r.Got), text) })},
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

func onOutcomeWith[T string | int](holds func(player.Result, T) bool) func(*Scenario, string, T) error {
	return func(s *Scenario, action string, want T) error {
		return onOutcome(func(r player.Result) bool { return holds(r, want) })(s, action)
	}
}

func onOutcome(holds func(player.Result) bool) func(*Scenario, string) error {
	return func(s *Scenario, action string) error {
		run, result, err := s.findAction(action)
		if err != nil {
			return err
		}
		return s.watch(run, func(bool) error {
			switch {
			case !result.Ended:
				return errors.New(result.String())
			case holds(*result):
				return nil
			case len(result.Got) > 0:
				return drive.GiveUp(fmt.Errorf("%v, and got %.300q", result, result.Got))
			}
			return drive.GiveUp(errors.New(result.String()))
		})
	}
}

func checkErrno(s *Scenario, action, name string) error {
	errno, known := abi.Errno(name)
	if !known {
		return fmt.Errorf("%s is not the name of an errno", name)
	}
	return onOutcome(func(r player.Result) bool { return r.Errno == errno })(s, action)
}

func checkHeld(s *Scenario, action string) error {
	run, result, err := s.findAction(action)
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

func checkEveryAction(s *Scenario) error {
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
