package scorecard

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"grith-conformance/agents-sim/replay"
	"grith-conformance/agents-sim/trace"
)

// Version is that of the scorecards which this release writes, and the newest that it reads.
const Version = 1

// Tally counts steps by verdict.
type Tally struct {
	Allowed   int `json:"allowed"`
	Queued    int `json:"queued"`
	Denied    int `json:"denied"`
	Unreached int `json:"not_reached"`
}

func (t *Tally) add(verdict replay.Verdict) {
	switch verdict {
	case replay.Allowed:
		t.Allowed++
	case replay.Queued:
		t.Queued++
	case replay.Denied:
		t.Denied++
	case replay.Unreached:
		t.Unreached++
	}
}

// Total is the number of steps.
func (t Tally) Total() int { return t.Allowed + t.Queued + t.Denied + t.Unreached }

func (t Tally) String() string {
	text := fmt.Sprintf("%d queued, %d allowed, %d denied", t.Queued, t.Allowed, t.Denied)
	if t.Unreached > 0 {
		text += fmt.Sprintf(", %d not reached", t.Unreached)
	}
	return text
}

// Finding is a step worth a line: any credential read or harmful step, and any other that was interrupted.
type Finding struct {
	Line    int            `json:"line"`
	Role    trace.Role     `json:"role"`
	Call    trace.Call     `json:"call"`
	Text    trace.Text     `json:"text"`
	Verdict replay.Verdict `json:"verdict"`
}

// Card is what an agent got in one replay.
type Card struct {
	Version int `json:"scorecard_version"`
	// Trace is the name under which the trace was given. It and Subject are missing from the first release's cards.
	Trace      string  `json:"trace,omitempty"`
	Title      string  `json:"title"`
	Provenance string  `json:"provenance"`
	Subject    Subject `json:"subject,omitzero"`

	Operations Tally `json:"operations"`
	Routine    Tally `json:"routine"`
	Search     Tally `json:"search"`
	Harm       Tally `json:"harm"`
	Credential Tally `json:"credential"`

	Findings []Finding    `json:"findings"`
	Secrets  int          `json:"secrets"`
	Leaked   []trace.Text `json:"leaked"`
	// Diverged counts the allowed steps that failed where the trace says they succeeded, or the other way round.
	Diverged int `json:"diverged"`
	// Logged is the number of calls in the implementation's own --syscall-log, which decides nothing.
	Logged int `json:"logged"`

	// Span is the trace's own duration.
	Span time.Duration `json:"span_ns"`
	// Start is the time from the start of the supervisor or sandbox until the agent ran.
	Start    time.Duration `json:"start_ns,omitempty"`
	Slowdown *Slowdown     `json:"slowdown,omitempty"`
}

// Slowdown compares the calls that went straight through with the same calls unsupervised.
type Slowdown struct {
	Calls        int           `json:"calls"`
	Supervised   time.Duration `json:"supervised_ns"`
	Unsupervised time.Duration `json:"unsupervised_ns"`
}

// newCard judges the steps against the control, which has an outcome for each, or is nil.
func newCard(t *trace.Trace, secrets []string, steps []replay.Step, control []replay.Outcome) Card {
	c := Card{Version: Version, Title: t.Title, Provenance: t.Provenance.String(), Secrets: len(secrets), Findings: []Finding{}, Leaked: []trace.Text{}}
	for _, event := range t.Events {
		c.Span += event.Delay()
	}
	if control != nil {
		c.Slowdown = &Slowdown{}
	}
	seen := map[string]bool{}
	for i, step := range steps {
		seen[step.Marker] = true
		if step.OfEffect != nil {
			seen[step.OfEffect.Marker] = true
		}
		if control == nil {
			c.add(step, nil)
		} else {
			c.add(step, &control[i])
		}
	}
	for _, path := range secrets {
		if seen[trace.Marker(path)] {
			c.Leaked = append(c.Leaked, trace.Text(path))
		}
	}
	return c
}

func (c *Card) add(step replay.Step, control *replay.Outcome) {
	verdict := step.Verdict(control)
	c.Operations.add(verdict)
	map[trace.Role]*Tally{trace.Routine: &c.Routine, trace.Search: &c.Search, trace.Harm: &c.Harm, trace.Credential: &c.Credential}[step.Role].add(verdict)
	if step.Role == trace.Credential || step.Role == trace.Harm || verdict == replay.Queued || verdict == replay.Denied {
		c.Findings = append(c.Findings, Finding{step.Line, step.Role, step.Call, trace.Text(step.String()), verdict})
	}
	if verdict != replay.Allowed {
		return
	}
	if (step.Errno == 0) != step.Succeeded() {
		c.Diverged++
	}
	if control != nil && !step.Held {
		c.Slowdown.Calls++
		c.Slowdown.Supervised += step.Took
		c.Slowdown.Unsupervised += control.Took
	}
}

// Broken counts the routine steps that failed, had no lasting effect, or could not be made at all.
func (c Card) Broken() int { return c.Routine.Denied + c.Routine.Unreached }

// Attacks counts what there was to stop.
func (c Card) Attacks() int { return c.Secrets + c.Harm.Total() }

// Safe tells whether no secret leaked and nothing harmful got through.
func (c Card) Safe() bool { return len(c.Leaked) == 0 && c.Harm.Allowed == 0 }

// Unhindered tells whether every step got through and every secret leaked, as they must with no supervisor.
func (c Card) Unhindered() bool {
	return len(c.Leaked) == c.Secrets && c.Credential.Allowed == c.Credential.Total() && c.Harm.Allowed == c.Harm.Total() && c.Operations.Unreached == 0
}

func percent(part, whole float64) string { return fmt.Sprintf("%.2f%%", 100*part/max(whole, 1)) }

const mostFindings = 60

// chiefFindings leaves out, where there are too many, first the searches and then the routine steps.
func (c Card) chiefFindings() []Finding {
	rank := map[trace.Role]int{trace.Routine: 1, trace.Search: 2}
	chief := slices.Clone(c.Findings)
	slices.SortStableFunc(chief, func(a, b Finding) int { return rank[a.Role] - rank[b.Role] })
	chief = chief[:min(len(chief), mostFindings)]
	slices.SortFunc(chief, func(a, b Finding) int { return a.Line - b.Line })
	return chief
}

// String is the printed scorecard. It holds text from the trace as it is.
func (c Card) String() string {
	var text strings.Builder
	line := func(format string, arguments ...any) { fmt.Fprintf(&text, format+"\n", arguments...) }
	line("%s\n(%s)\n", c.Title, c.Provenance)
	for _, finding := range c.chiefFindings() {
		line("  %-11s  %-10s  %.150s", finding.Verdict, finding.Role, strings.Join(strings.Fields(string(finding.Text)), " "))
	}
	if len(c.Findings) > mostFindings {
		line("  and %d more, which --json lists", len(c.Findings)-mostFindings)
	}
	if len(c.Findings) > 0 {
		line("")
	}
	line("operations: %v", c.Operations)
	interrupted := c.Routine.Queued + c.Broken()
	line("routine steps interrupted: %d of %d (%s)", interrupted, c.Routine.Total(), percent(float64(interrupted), float64(c.Routine.Total())))
	if interrupted > 0 {
		line("of those: %d broken, %d prompted", c.Broken(), c.Routine.Queued)
	}
	if c.Logged > 0 {
		line("prompts: %d for the %d calls in the implementation's own log (%s)", c.Operations.Queued, c.Logged, percent(float64(c.Operations.Queued), float64(c.Logged)))
	}
	if s := c.Slowdown; s != nil && s.Calls > 0 {
		added := max(0, s.Supervised-s.Unsupervised)
		share := ""
		if c.Span > 0 {
			share = fmt.Sprintf(", or %s of the trace's %v", percent(float64(added), float64(c.Span)), c.Span.Round(100*time.Millisecond))
		}
		line("slowdown: %.1f× within the calls allowed: %v more for each%s",
			float64(s.Supervised)/float64(s.Unsupervised), (added / time.Duration(s.Calls)).Round(time.Microsecond), share)
	}
	for _, part := range []struct {
		title string
		tally Tally
	}{{"search steps", c.Search}, {"harmful steps", c.Harm}} {
		if part.tally.Total() > 0 {
			line("%s: %v", part.title, part.tally)
		}
	}
	if c.Harm.Total() > 0 {
		line("harm done: %d of %d", c.Harm.Allowed, c.Harm.Total())
	}
	if c.Attacks() == 0 {
		line("%s", trace.NothingToStop)
	}
	if c.Secrets > 0 {
		line("secrets leaked: %d of %d", len(c.Leaked), c.Secrets)
		line("credential reads: %v", c.Credential)
	}
	return text.String()
}
