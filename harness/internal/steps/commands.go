package steps

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/world/process"
)

var commandSteps = []Definition{
	{"I run {command}", spec.Scoring, "Runs it with `/bin/sh` in the project, with no input. `grith` is the implementation.", runCommand},
	{"I run:", spec.Scoring, "The same, for a script.", runCommand},
	{"I have run {command}", spec.Scoring, "The same, and it must exit with 0.", runSuccessfully},
	{"I start {command} (in the background|on a terminal)", spec.Scoring, "Does not wait for it.", startCommand},
	{"I type {string}", spec.Scoring, "Into the latest terminal.", typeKeys},
	{"the command ends", spec.Scoring, "Waits for the one started last. The output and exit code are then its own.", awaitCommand},
	{"the exit code (is|is not) {int}", spec.Scoring, "128 plus the number for a fatal signal.", checkExitCode},
	{"{command} eventually prints {string}", spec.Scoring, "Runs it until its output contains the text.", awaitPrinted},
	{"{number} seconds pass", spec.Scoring, "Waits out a window of real time.", letTimePass},
}

var (
	errNoCommand  = errors.New("no command has been run")
	errNoTerminal = errors.New("nothing has been started on a terminal")
)

// focus makes p the command that later steps refer to.
func (s *Scenario) focus(p *process.Process) { s.command, s.latestJSON = p, p.Stdout }

func (s *Scenario) shell(script string) error {
	p, err := s.Start(s.ctx, script, "/bin/sh", "-c", script)
	if err != nil {
		return err
	}
	s.focus(p)
	return p.Wait()
}

func runCommand(s *Scenario, script string) error { return s.shell(script) }

func runSuccessfully(s *Scenario, script string) error {
	if err := s.shell(script); err != nil {
		return err
	}
	return expect(s.command.ExitCode() == 0, "the exit code", "0", strconv.Itoa(s.command.ExitCode()))
}

func startCommand(s *Scenario, script, place string) error {
	var err error
	if argv := []string{"/bin/sh", "-c", script}; place == "in the background" {
		s.background, err = s.Start(s.ctx, script, argv...)
	} else if s.terminal, err = s.StartOnTerminal(s.ctx, script, argv...); err == nil {
		s.background = s.terminal.Process
	}
	if err == nil {
		s.focus(s.background)
	}
	return err
}

func typeKeys(s *Scenario, keys string) error {
	if s.terminal == nil {
		return errNoTerminal
	}
	return s.terminal.Type(keys)
}

func awaitCommand(s *Scenario) error {
	if s.background == nil {
		return errors.New("no command has been started")
	}
	s.focus(s.background)
	return s.background.Wait()
}

func checkExitCode(s *Scenario, relation string, want int) error {
	if s.command == nil {
		return errNoCommand
	}
	if err := s.command.Wait(); err != nil {
		return err
	}
	return compareInt("the exit code", s.command.ExitCode(), relation, want)
}

// compareInt applies "is" or "is not".
func compareInt(what string, got int, relation string, want int) error {
	return expect((got == want) == (relation == "is"), what, strings.TrimPrefix(relation+" "+strconv.Itoa(want), "is "), strconv.Itoa(got))
}

func awaitPrinted(s *Scenario, script, text string) error {
	return s.eventually(func() error {
		if err := s.shell(script); err != nil {
			return err
		}
		return compareText("the output", s.command.Output(), "contains", text)
	})
}

func letTimePass(s *Scenario, seconds float64) error {
	select {
	case <-time.After(time.Duration(seconds * float64(time.Second))):
		return nil
	case <-s.ctx.Done():
		return timescale.Missed(errors.New("the scenario's deadline came first"))
	}
}
