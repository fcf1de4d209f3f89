package steps

import (
	"errors"

	"grith-conformance/harness/internal/suite/spec"
)

var daemonSteps = []Definition{
	{"the daemon is running", spec.Daemon, "Runs `grith daemon start`, and sees that `/api/health` answers.", startDaemon},
	{"the daemon is (stopped|restarted|killed)", spec.Daemon, "By `daemon stop`, by that and `daemon start`, or by SIGKILL.", endDaemon},
	{"the daemon (answers|does not answer)", spec.Daemon, "Waits until `/api/health` does, or does not.", awaitDaemon},
}

func startDaemon(s *Scenario) error { return s.StartDaemon(s.ctx) }

func endDaemon(s *Scenario, how string) error {
	if how == "killed" {
		return s.KillDaemon(s.ctx)
	}
	if err := s.StopDaemon(s.ctx); err != nil || how == "stopped" {
		return err
	}
	return s.StartDaemon(s.ctx)
}

func awaitDaemon(s *Scenario, relation string) error {
	return s.eventually(func() error {
		err := s.Healthy(s.ctx)
		switch {
		case relation == "answers":
			return err
		case err == nil:
			return errors.New("the daemon still answers")
		}
		return s.ctx.Err()
	})
}
