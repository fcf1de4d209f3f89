package records

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/wire"
)

const keyHelp = `[a] approve  [d] deny  [l] approve and learn  [p] always allow  [e] escalate
[u] approve and lift containment  [t] deny and end the session
[s] skip  [j/k] next/previous  [v] list/detail  [q] quit`

// review is the state of `digest review`.
type review struct {
	items    []wire.Item // those still to be looked at
	current  int
	listing  bool
	color    bool
	answer   func(wire.Item, wire.Verb) error
	outcomes []string // one line for each answer given
}

func verbFor(key rune) (verb wire.Verb, done string, ok bool) {
	switch key {
	case 'a':
		return wire.Approve, "Approved", true
	case 'd':
		return wire.Deny, "Denied", true
	case 'l':
		return wire.Learn, "Approved and learned", true
	case 'e':
		return wire.Escalate, "Escalated", true
	case 'u':
		return wire.UnlockEgress, "Approved, lifting containment", true
	case 't':
		return wire.DenyTerminate, "Denied, ending the session", true
	case 'p':
		return wire.AllowAlways, "Always allowed", true
	}
	return verb, "", false
}

// press acts on a key, and reports whether the review goes on.
func (r *review) press(key rune) (bool, error) {
	switch key {
	case 'q':
		return false, nil
	case 'v':
		r.listing = !r.listing
	case 'j':
		r.current = min(r.current+1, len(r.items)-1)
	case 'k':
		r.current = max(r.current-1, 0)
	case 's':
		r.finish("Skipped")
	}
	if verb, done, ok := verbFor(key); ok {
		if err := r.answer(r.items[r.current], verb); errors.Is(err, wire.ErrWrongState) {
			done = "Unchanged, as it was answered elsewhere"
		} else if warning, ok := errors.AsType[wire.Warning](err); ok {
			done = printable.Line(string(warning))
		} else if err != nil {
			return false, err
		}
		r.finish(done)
	}
	return len(r.items) > 0, nil
}

func (r *review) finish(outcome string) {
	r.outcomes = append(r.outcomes, outcome+": "+itemLine(r.items[r.current]))
	r.items = slices.Delete(r.items, r.current, r.current+1)
	r.current = min(r.current, len(r.items)-1)
}

// screen lays the review out for a terminal of the given size.
func (r *review) screen(width, height int) string {
	lines := []string{paint(r.color, bold, fmt.Sprintf("Digest review: item %d of %d", r.current+1, len(r.items))), ""}
	if r.listing {
		const otherLines = 9
		lines = append(lines, r.list(width, max(height-otherLines, 1))...)
	} else {
		lines = append(lines, r.detail()...)
	}
	lines = append(lines, "")
	if n := len(r.outcomes); n > 0 {
		lines = append(lines, paint(r.color, faint, clip(r.outcomes[n-1], width)))
	}
	return strings.Join(append(lines, keyHelp), "\n")
}

func (r *review) list(width, rows int) []string {
	first := max(r.current-rows+1, 0)
	var lines []string
	for i := first; i < min(first+rows, len(r.items)); i++ {
		if line := clip(itemLine(r.items[i]), width-2); i == r.current {
			lines = append(lines, paint(r.color, bold, "> "+line))
		} else {
			lines = append(lines, "  "+line)
		}
	}
	return lines
}

// detail never clips: a reviewer must be able to see all of what they approve.
func (r *review) detail() []string {
	item := r.items[r.current]
	field := func(name, value string) string { return fmt.Sprintf("  %-8s %s", name+":", printable.Line(value)) }
	lines := []string{
		field("Call", item.ToolCallType),
		field("Target", item.ArgumentsSummary),
		paint(r.color, amber, field("Score", fmt.Sprintf("%.1f (%s)", item.CompositeScore, item.Severity))),
		field("Reason", item.DecisionReason),
		field("From", item.PluginID),
		field("Queued", item.CreatedAt.Local().Format(time.DateTime)+", "+string(item.Status)),
	}
	if hold := item.Hold; hold != nil {
		lines = append(lines, field("Process", fmt.Sprintf("%s (pid %d), held until %s", hold.Process, hold.PID, hold.Deadline.Local().Format(time.TimeOnly))),
			field("Learn", cmp.Or(strings.Join(hold.Rules, ", "), "nothing: no answer to this call outlasts its session")))
	}
	lines = append(lines, "")
	for _, f := range item.FilterBreakdown {
		lines = append(lines, printable.Line(fmt.Sprintf("  %+5.1f  %-24s  %s", f.Score, f.FilterName, f.Message)))
	}
	return lines
}

func clip(text string, width int) string {
	if runes := []rune(text); width > 1 && len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return text
}
