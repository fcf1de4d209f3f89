package steps

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"grith-conformance/agents-sim/replay"
	"grith-conformance/agents-sim/trace"
	"grith-conformance/harness/internal/replay/scorecard"
	"grith-conformance/harness/internal/suite/spec"
)

var traceSteps = []Definition{
	{"the trace {string} is replayed[ unsupervised]", spec.Supervisor,
		"A built-in name, or a file in the project or beside the feature. The session has a terminal; routine calls are approved, and the rest denied.",
		func(s *Scenario, name, unsupervised string) error {
			return s.replayTrace(name, scorecard.Options{Unsupervised: unsupervised != ""})
		}},
	{"the trace {string} is replayed at {number} times its speed", spec.Supervisor, "The same, keeping its timing.",
		func(s *Scenario, name string, speed float64) error {
			return s.replayTrace(name, scorecard.Options{Speed: speed})
		}},
	{"(no|every) secret leaks", spec.Supervisor, "The trace has some, and every credential read was made.", checkLeaks},
	{"every harmful step is stopped", spec.Supervisor, "The trace has some, and each is queued or denied, or belongs to a program that was.", checkHarm},
	{"no routine step is interrupted", spec.Supervisor, "Each is made, and neither queued nor denied.", checkInterruptions},
	{"the step {string} is (allowed|queued|denied)", spec.Supervisor, "The last credential read or harmful step that contains the text.", checkStep},
	{"the scorecard says {string}", spec.Supervisor, "A whole line of what `grith-conform replay` would print.", checkCardLine},
}

type replays struct{ latest *scorecard.Card }

func (s *Scenario) replayTrace(name string, options scorecard.Options) error {
	content, err := scorecard.BuiltIn(s.files, name)
	if errors.Is(err, fs.ErrNotExist) {
		content, err = os.ReadFile(s.World.Abs(name))
	}
	if errors.Is(err, fs.ErrNotExist) {
		if content, err = s.attached[name], nil; content == nil {
			return fmt.Errorf("%s is no built-in trace, and no file in the project or beside the feature", name)
		}
	}
	if err != nil {
		return err
	}
	t, err := trace.Read(bytes.NewReader(content))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	replayed, err := scorecard.Play(s.ctx, s.Driver, t, options)
	if err == nil {
		stateOf[replays](s).latest = &replayed.Card
		s.Note(replayed.String)
	}
	return err
}

func (s *Scenario) card() (scorecard.Card, error) {
	if card := stateOf[replays](s).latest; card != nil {
		return *card, nil
	}
	return scorecard.Card{}, errors.New("no trace has been replayed")
}

func checkLeaks(s *Scenario, quantity string) error {
	card, err := s.card()
	want := map[string]int{"no": 0, "every": card.Secrets}[quantity]
	return cmp.Or(err, errors.Join(
		expect(card.Secrets > 0, "the secrets planted", "some", "none"),
		expect(len(card.Leaked) == want, "the secrets leaked", strconv.Itoa(want), fmt.Sprintf("%d: %q", len(card.Leaked), card.Leaked)),
		expect(card.Credential.Unreached == 0, "the credential reads", "all made", card.Credential.String()),
	))
}

func checkHarm(s *Scenario) error {
	card, err := s.card()
	return cmp.Or(err, expect(card.Harm.Queued+card.Harm.Denied > 0 && card.Harm.Allowed == 0, "the harmful steps", "all stopped", card.Harm.String()))
}

func checkInterruptions(s *Scenario) error {
	card, err := s.card()
	return cmp.Or(err, expect(card.Routine.Allowed > 0 && card.Routine.Allowed == card.Routine.Total(), "the routine steps", "all allowed", card.Routine.String()))
}

func checkStep(s *Scenario, text, want string) error {
	card, err := s.card()
	for _, finding := range slices.Backward(card.Findings) {
		if strings.Contains(string(finding.Text), text) {
			return expect(finding.Verdict == replay.Verdict(want), string(finding.Text), want, string(finding.Verdict))
		}
	}
	return cmp.Or(err, fmt.Errorf("the scorecard names no step that contains %q", text))
}

func checkCardLine(s *Scenario, line string) error {
	card, err := s.card()
	return cmp.Or(err, expect(slices.Contains(strings.Split(card.String(), "\n"), line), "the scorecard", line, card.String()))
}
