package steps

import (
	"encoding/json"
	"fmt"

	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/drive/verdict"
	"grith-conformance/harness/internal/golden"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/textfile"
)

var scoringSteps = []Definition{
	{"I test the call {json}", spec.Scoring, "Runs `grith proxy test`.", testCall},
	{"I test the call:", spec.Scoring, "The same, for any text.", testCall},
	{"the golden {string} holds", spec.Scoring, "Plays `fixtures/golden/NAME.txtar`.", checkGolden},
	{"I evaluate the call {json}", spec.Daemon, "Scores it through `/api/proxy/evaluate`, in the current session.", evaluateCall},
	{"I evaluate the call {json} {int} times", spec.Daemon, "The verdict is that of the last.", repeating(evaluateCall)},
	{"the outcome of each call is (executed|observed_only|denied|kernel_refused|unreported)", spec.Daemon,
		"What the daemon is told of later evaluations, since grith 0.3.2. It starts as `executed`.", setOutcome},
	{"the session is {string}", spec.Daemon, "Switches to the session with that label, whose id is `${uuid:LABEL}`.", switchSession},
	{"the call context has {json}", spec.Daemon, "Sets fields in the context of later evaluations; `null` takes one back.", extendContext},
	{"the call context has:", spec.Daemon, "The same, over several lines.", extendContext},
}

// scoring holds the latest verdict, and what goes into the next evaluation.
type scoring struct {
	verdict *verdict.Verdict
	// unreadable is why the latest call left no verdict.
	unreadable error
	// printed is the report of `proxy test`, whose scores are rounded to one decimal. It is empty after an evaluation.
	printed string

	session   string
	sequence  int
	overrides map[string]json.RawMessage
}

func (c *scoring) sessionID() string { return labelledUUID(c.session) }

// scorer obtains the verdict on a call.
type scorer = func(s *Scenario, call string) error

func testCall(s *Scenario, call string) error {
	if s.rehearsal != nil {
		return s.rehearsal.add(call, nil)
	}
	p, err := s.Grith(s.ctx, "proxy", "test", call)
	if err != nil {
		return err
	}
	s.focus(p)
	// A scenario about bad input expects no report, so its absence fails only a step that asks about it.
	state := stateOf[scoring](s)
	v, err := verdict.ParseReport(p.Output())
	state.verdict, state.unreadable, state.printed = &v, err, p.Output()
	return nil
}

func checkGolden(s *Scenario, name string) error {
	name = "fixtures/golden/" + name + golden.Extension
	text, err := textfile.ReadFS(s.files, name)
	if err != nil {
		return err
	}
	c, err := golden.Parse(name, text)
	if err != nil {
		return err
	}
	if s.rehearsal != nil {
		return s.rehearsal.addGolden(c)
	}
	actual, err := c.Play(s.ctx, s.Driver)
	if err != nil {
		return err
	}
	return c.Compare(actual)
}

func evaluateCall(s *Scenario, call string) error {
	state := stateOf[scoring](s)
	if s.rehearsal != nil {
		return s.rehearsal.add(call, state)
	}
	v, response, err := s.Evaluate(s.ctx, call, state.sessionID(), state.sequence, state.overrides)
	state.sequence++
	state.verdict, state.unreadable, state.printed = &v, err, ""
	s.receive(response)
	return err
}

func repeating(score scorer) func(*Scenario, string, int) error {
	return func(s *Scenario, call string, times int) error {
		for count := 1; count <= times; count++ {
			if err := score(s, withCount(call, count)); err != nil {
				return fmt.Errorf("call %d: %w", count, err)
			}
		}
		return nil
	}
}

func switchSession(s *Scenario, label string) error {
	stateOf[scoring](s).session = label
	return nil
}

func extendContext(s *Scenario, fields string) error {
	state := stateOf[scoring](s)
	if err := json.Unmarshal([]byte(fields), &state.overrides); err != nil {
		return err
	}
	for field, value := range state.overrides {
		if string(value) == "null" {
			delete(state.overrides, field)
		}
	}
	return nil
}

func setOutcome(s *Scenario, outcome string) error {
	if s.rehearsal == nil {
		s.Outcome = drive.Outcome(outcome)
	}
	return nil
}
