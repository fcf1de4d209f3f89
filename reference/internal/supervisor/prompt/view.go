package prompt

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/supervisor/review"
)

// The dialog uses no colour, so it reads the same in any theme and under NO_COLOR.
const (
	reverse = "\x1b[7m"
	bold    = "\x1b[1m"
	plain   = "\x1b[m"
)

const help = `a       allow; this exact target stays allowed for the session
d, esc  deny; identical retries are denied for a short while
l       allow, and save a permanent rule (never for a sensitive target)
g       allow, and let this one program use this file in every session
s, b    allow or block a directory for the session, for operations you pick
t       deny, and stop the tool
i       show the raw arguments and the request id
ctrl+l  show this session's earlier answers
ctrl+t  freeze the screen and free the mouse, to select text
ctrl+c  twice: deny everything that is held, and stop the tool
up, down, pgup, pgdn scroll. esc leaves this page.`

// View draws the dialog in at most height rows of width cells. It must have a question waiting.
func (p *Prompt) View(width, height int, now time.Time) []string {
	body, keys := p.body(), p.keys()
	if now.Before(p.settled) {
		body, keys = []string{"That request was answered elsewhere or timed out. The next one follows."}, nil
	}
	inner := max(width-2, 1)
	rows, footer := wrap(body, inner), flow(keys, inner)
	if p.hint != "" {
		footer = append(wrap([]string{p.hint}, inner), footer...)
	}

	// The title and the rule take a row each. On a tiny screen the call matters more than the keys.
	room := max(height-len(footer)-2, 1)
	p.scroll = max(min(p.scroll, len(rows)-room), 0)
	rule := ""
	if len(rows) > room {
		rule = fmt.Sprintf("─ lines %d-%d of %d: up and down scroll ", p.scroll+1, p.scroll+room, len(rows))
		rows = rows[p.scroll : p.scroll+room]
	}

	view := []string{reverse + bold + fill(p.title(now), " ", width) + plain}
	for _, row := range rows {
		view = append(view, " "+row)
	}
	view = append(view, fill(rule, "─", width))
	for _, row := range footer {
		view = append(view, " "+bold+row+plain)
	}
	return view[:min(len(view), height)]
}

func (p *Prompt) title(now time.Time) string {
	title := " grith: allow this call?"
	if len(p.waiting) > 1 {
		title += fmt.Sprintf("   1 of %d", len(p.waiting))
	}
	if p.selecting {
		return title + "   frozen: ctrl+t resumes"
	}
	if deadline := p.waiting[0].Deadline; !deadline.IsZero() {
		title += "   denied in " + max(deadline.Sub(now), 0).Round(time.Second).String()
	}
	return title
}

func (p *Prompt) body() []string {
	shown := p.waiting[0]
	if p.editor != nil {
		return p.editor.lines()
	}
	switch p.page {
	case inspectPage:
		return []string{shown.Call, "", "Request id  " + shown.ID.String(), "Arguments   " + shown.Arguments}
	case helpPage:
		return strings.Split(help, "\n")
	case logPage:
		return append([]string{fmt.Sprintf("Earlier answers, newest first (%d)", len(p.log))}, p.log...)
	}
	lines := []string{
		shown.Call, "",
		fmt.Sprintf("From    %s (pid %d)", shown.Process, shown.PID),
		fmt.Sprintf("Score   %.1f", shown.Score),
		"Reason  " + shown.Reason,
	}
	for _, filter := range shown.Filters {
		lines = append(lines, fmt.Sprintf("  %+5.1f  %s: %s", filter.Score, filter.Name, filter.Message))
	}
	return lines
}

func (p *Prompt) keys() []string {
	if p.editor != nil {
		return []string{"[enter] confirm", "[tab] next", "[space] tick", "[ctrl+w] parent", "[ctrl+b] allow/block", "[esc] back"}
	}
	return offeredKeys(p.waiting[0].Request)
}

// offersGrant keeps the prompt short where a rule can be saved instead.
func offersGrant(request review.Request) bool { return request.Grantee != "" && !request.CanLearn }

func offeredKeys(request review.Request) []string {
	keys := []string{"[a] allow", "[d] deny"}
	if request.CanLearn {
		keys = append(keys, "[l] always allow")
	}
	if offersScope(request) {
		keys = append(keys, "[s] allow directory", "[b] block directory")
	}
	keys = append(keys, "[t] stop tool", "[i] inspect", "[h] help")
	if offersGrant(request) {
		keys = append(keys, "[g] always allow "+printable.Line(request.Grantee)+" this file")
	}
	return keys
}

func (e *editor) lines() []string {
	heading := "Allow a directory for this session"
	if e.block {
		heading = "Block a directory for this session"
	}
	fields := []string{"Directory  " + e.scope.Directory}
	for _, class := range e.classes() {
		box := "[ ] "
		if *class.chosen {
			box = "[x] "
		}
		fields = append(fields, box+class.label)
	}
	lines := []string{heading}
	for i, field := range fields {
		pointer := "  "
		if i == e.focus {
			pointer = "> "
		}
		lines = append(lines, pointer+field)
	}
	return lines
}

// wrap is the one way in for the tool's text, and makes all of it printable. Nothing is cut off: the end of a long
// path is what matters most.
func wrap(lines []string, width int) []string {
	var rows []string
	for _, line := range lines {
		rows = append(rows, strings.Split(ansi.Hardwrap(printable.Line(line), width, true), "\n")...)
	}
	return rows
}

// flow packs items into rows without splitting any.
func flow(items []string, width int) []string {
	const gap = "  "
	var rows []string
	for _, item := range items {
		if last := len(rows) - 1; last >= 0 && len(rows[last]+gap+item) <= width {
			rows[last] += gap + item
		} else {
			rows = append(rows, ansi.Truncate(item, width, ""))
		}
	}
	return rows
}

// fill pads or cuts text to exactly width cells.
func fill(text, padding string, width int) string {
	return ansi.Truncate(text+strings.Repeat(padding, width), width, "")
}
