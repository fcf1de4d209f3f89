package steps

import (
	"fmt"
	"regexp"
	"strings"

	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/world/process"
)

var outputSteps = []Definition{
	{"(the output|stdout|stderr|the screen) (contains|does not contain|matches|does not match|is) {string}", spec.Scoring,
		"The output is stdout and stderr together. `is` ignores final newlines. While the command runs, the step waits; " +
			"a negative one waits only for the screen.", checkOutput},
	{"(the output|stdout|stderr|the screen) (contains|is):", spec.Scoring, "The same, for several lines.", checkOutput},
	{"I remember the output as {string}", spec.Scoring, "Keeps stdout, trimmed, for `${NAME}`.", rememberOutput},
	{"{string} (equals|differs from) {string}", spec.Scoring, "Compares remembered values.", compareValues},
}

func checkOutput(s *Scenario, stream, relation, want string) error {
	p, read, err := s.stream(stream)
	if err != nil {
		return err
	}
	canChange := stream == "the screen" || !strings.HasPrefix(relation, "does not")
	return s.eventually(func() error {
		running := p.Running()
		err := compareText(stream, read(), relation, want)
		if running && canChange {
			return err
		}
		return drive.GiveUp(err)
	})
}

func (s *Scenario) stream(name string) (*process.Process, func() string, error) {
	switch {
	case name == "the screen" && s.terminal == nil:
		return nil, nil, errNoTerminal
	case name == "the screen":
		return s.terminal.Process, s.terminal.Screen, nil
	case s.command == nil:
		return nil, nil, errNoCommand
	case name == "stdout":
		return s.command, s.command.Stdout, nil
	case name == "stderr":
		return s.command, s.command.Stderr, nil
	}
	return s.command, s.command.Output, nil
}

// compareText applies one of: is, contains, matches, does not contain, does not match.
func compareText(what, got, relation, want string) error {
	if relation == "is" {
		got, want = strings.TrimRight(got, "\r\n"), strings.TrimRight(want, "\r\n")
		return expect(got == want, what, want, got)
	}
	found := strings.Contains(got, want)
	if strings.Contains(relation, "match") {
		var err error
		if found, err = regexp.MatchString(want, got); err != nil {
			return drive.GiveUp(err)
		}
	}
	if found != strings.HasPrefix(relation, "does not") {
		return nil
	}
	if strings.Contains(want, "\n") {
		return mismatch(what+" "+relation, want, got)
	}
	return fmt.Errorf("%s:\n- expected: %s %q\n+ actual:   %s", what, relation, drive.Excerpt(want), strings.TrimRight(drive.Excerpt(got), " \n"))
}

func rememberOutput(s *Scenario, name string) error {
	if s.command == nil {
		return errNoCommand
	}
	s.remembered[name] = strings.TrimSpace(s.command.Stdout())
	return nil
}

func compareValues(_ *Scenario, left, relation, right string) error {
	for _, value := range []string{left, right} {
		if unknown := placeholderPattern().FindString(value); unknown != "" {
			return fmt.Errorf("%s has no value", unknown)
		}
	}
	if relation == "equals" {
		return compareText("the value", left, "is", right)
	}
	return expect(left != right, "the value", "anything else", left)
}
