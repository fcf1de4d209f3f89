package journal

import (
	"cmp"
	"fmt"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/wire"
)

// refusalScore is what the audit log shows for a call that no score could allow.
const refusalScore = 10.0

// Case follows one call that was not routine through the logs.
type Case struct {
	journal *Journal
	event   *intercept.Event
	subject string    // the call as printed
	id      string    // in the forensic trace
	held    uuid.UUID // of the review item, which is also that of the record
}

// Begin counts a call and writes its first trace record. subject, if not empty,
// stands in for a call that has no typed form.
func (j *Journal) Begin(ev *intercept.Event, c call.Call, subject string) *Case {
	j.opened.Add(1)
	return j.capture(ev, c, subject)
}

// Finding is why a call was settled without a score.
type Finding struct {
	// Reason goes in the logs.
	Reason string
	// Event names the finding in the audit record, such as "io_uring_denied".
	Event string
	// Subject stands in for a call that has no typed form, such as "IoUringSetup".
	Subject string
	// Quiet leaves a refusal out of the audit log, for a flood of one kind that has its record.
	Quiet bool
}

// Refuse closes the case of a call denied without a score.
func (c *Case) Refuse(finding Finding) {
	c.journal.denied.Add(1)
	spelt := wire.Forbidden.Spelling()
	c.Trace(spelt.Stage, spelt.Decision, finding.Reason, nil)
	c.log(spelt.Word, refusalScore, finding.Reason)
	if finding.Quiet {
		return
	}
	record := c.journal.finding(c.event, c.subject, cmp.Or(finding.Event, "call_refused"), finding.Reason)
	record.ProxyAction, record.CompositeScore = scoring.Deny, refusalScore
	c.journal.sink.add(record)
}

// Ending is the outcome of a scored call. Its Reason, if it has one, replaces the proxy's.
type Ending struct {
	wire.Outcome
	Reason string
	// Answer and By say how a hold was answered, and where.
	Answer, By string
}

// Clamp describes a wildcard bind moved to loopback. Addresses are "address:port".
type Clamp struct{ Original, Rewritten, Entry string }

// Queued counts a call that is held, or that --allow-queued lets through.
func (c *Case) Queued() { c.journal.queued.Add(1) }

// Announce shows a decision on the live dashboard.
func (c *Case) Announce(d *scoring.Decision) {
	j := c.journal
	frame := evaluationFrame{
		Frame: c.frame(string(d.Action), c.subject, d.Score, d.Reason),
		Type:  "proxy_evaluation", Project: j.Project, CallID: j.Session.String() + ":" + j.PluginID(),
		CompositeScore: d.Score, Milliseconds: milliseconds(d.Elapsed), Filters: []filterScore{},
	}
	for _, result := range d.Results {
		if result.Matched {
			frame.Filters = append(frame.Filters, filterScore{result.Filter, result.Score})
		}
	}
	j.sink.publish(frame)
}

// AnnounceRule shows on the live dashboard that an answer has made a rule.
func (c *Case) AnnounceRule(action, rule string, score float64) {
	c.journal.sink.publish(ruleFrame{c.frame(action, rule, score, "rule made at a review"), "session_rule"})
}

// Hold puts a call on record as it begins to wait. Should the supervisor die, the log shows it as abandoned.
func (c *Case) Hold(item uuid.UUID, scored *call.Context, d *scoring.Decision) {
	c.held = item
	c.journal.sink.standby(c.record(scored, d, wire.Abandoned))
}

// Settle closes the case of a scored call, and reports whether it may go ahead: one that cannot be
// recorded may not. The audit record carries the proxy's decision, and beside it the outcome.
func (c *Case) Settle(scored *call.Context, d *scoring.Decision, ending Ending, clamp *Clamp) (allowed bool) {
	j, record := c.journal, c.record(scored, d, ending.Outcome)
	if clamp != nil && ending.Allowed() {
		record.OriginalAddr, record.RewrittenAddr, record.ClampProfileEntry = &clamp.Original, &clamp.Rewritten, &clamp.Entry
	}
	if ending.By != "" {
		record.SetNotes(wire.Note{Kind: wire.NoteAnswer, Text: ending.Answer}, wire.Note{Kind: wire.NoteBy, Text: ending.By})
	}
	if !j.sink.add(record) && ending.Allowed() {
		ending = Ending{Outcome: wire.Unscored, Reason: "the call could not be recorded"}
	}
	if d.Action == scoring.Queue {
		j.escalated.Add(1)
	}
	switch {
	case !ending.Allowed():
		j.denied.Add(1)
	case d.Action == scoring.Allow:
		j.allowed.Add(1)
		fallthrough
	default:
		j.track(c.event, &scored.Call, false)
	}
	spelt, reason := ending.Spelling(), cmp.Or(ending.Reason, d.Reason)
	c.Trace(spelt.Stage, spelt.Decision, reason, &d.Score)
	c.log(spelt.Word, d.Score, reason)
	return ending.Allowed()
}

func (c *Case) record(scored *call.Context, d *scoring.Decision, outcome wire.Outcome) wire.Record {
	record := c.journal.record(c.event.PID, c.subject, scored.Arguments)
	record.ID, record.Timestamp = cmp.Or(c.held, record.ID), scored.Timestamp
	record.ProxyAction, record.CompositeScore = d.Action, d.Score
	record.DecisionReason, record.EnforcementOutcome = text(d.Reason), new(outcome.Spelling().Recorded)
	record.EvaluationTimeMS = milliseconds(d.Elapsed)
	record.SetResults(d.Results)
	if spawned := scored.SpawnProvenance; spawned != nil {
		record.SpawnSHA256, record.MatchedRoutineRoot = text(spawned.SHA256), text(spawned.MatchedRoutineRoot)
	}
	return record
}

func (c *Case) log(decision string, score float64, reason string) {
	if log := c.journal.syscallLog; log != nil {
		log.writeLine([]byte(printable.Line(redact(fmt.Sprintf("%s  %-16s  %5.1f  pid=%-8d  %s  %s",
			time.Now().UTC().Format("15:04:05.000"), decision, score, c.event.PID, c.subject, reason)))))
	}
}

// text makes an optional field of a record, which must be UTF-8.
func text(s string) *string {
	if s == "" {
		return nil
	}
	return new(printable.UTF8(s))
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
