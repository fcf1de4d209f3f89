// Package prompt is the dialog that asks a person about held calls: what each key means and what is shown.
// It does no input or output, and is not safe for concurrent use.
package prompt

import (
	"slices"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"grith-conformance/reference/internal/supervisor/review"
	"grith-conformance/spec/tables"
)

const (
	// maxScopeScore is the highest score at which a whole directory may be allowed or blocked.
	maxScopeScore = 8.0
	// settleTime is how long keys are ignored when the request on show gives way to another unasked, so that a key
	// meant for the one does not answer the other.
	settleTime = 500 * time.Millisecond
	maxLog     = 200
)

var limit = tables.Numbers("supervisor-limits")

// Question is a held call and where its answer goes.
type Question struct {
	review.Request
	// Answered gets at most one answer, and must have room for it.
	Answered chan review.Answer
}

type page int

const (
	summaryPage page = iota
	inspectPage
	helpPage
	logPage
)

// Prompt shows questions one at a time, oldest first. The zero value is ready.
type Prompt struct {
	waiting []*Question
	log     []string

	page   page
	scroll int
	editor *editor
	// hint is one line of feedback on the last key.
	hint      string
	selecting bool

	interrupted time.Time
	settled     time.Time
}

// Add queues a question.
func (p *Prompt) Add(question *Question) { p.waiting = append(p.waiting, question) }

// Waiting reports whether any question is unanswered.
func (p *Prompt) Waiting() bool { return len(p.waiting) > 0 }

// Selecting reports whether the person has frozen the screen to copy from it.
func (p *Prompt) Selecting() bool { return p.selecting }

// Withdraw drops a question that needs no answer any more.
func (p *Prompt) Withdraw(question *Question, now time.Time) {
	switch at := slices.Index(p.waiting, question); {
	case at == 0:
		p.next("withdrawn", now)
		if p.Waiting() {
			p.settled = now.Add(settleTime)
		}
	case at > 0:
		p.waiting = slices.Delete(p.waiting, at, at+1)
	}
}

// Press applies a key, and reports whether it answered the question on show.
func (p *Prompt) Press(key uv.Key, now time.Time) bool {
	if !p.Waiting() {
		return false
	}
	shown := p.waiting[0]
	p.hint = ""
	switch name := key.String(); {
	case name == "ctrl+c":
		p.interrupt(now)
	case now.Before(p.settled):
	case name == "ctrl+z":
		p.hint = "Answer first: the tool cannot be suspended while a call is held."
	case name == "ctrl+t":
		p.selecting = !p.selecting
	case p.editor != nil:
		p.edit(key, now)
	default:
		p.command(name, now)
	}
	return !p.Waiting() || p.waiting[0] != shown
}

// Paste puts pasted text into the directory editor. Anywhere else it is dropped, so that it cannot answer.
func (p *Prompt) Paste(text string) {
	if p.editor != nil {
		p.editor.scope.Directory += text
	}
}

func (p *Prompt) interrupt(now time.Time) {
	if now.Sub(p.interrupted).Seconds() > limit("force-quit-seconds") {
		p.interrupted, p.hint = now, "Press Ctrl+C again to deny everything and stop the tool."
		return
	}
	for p.Waiting() {
		p.waiting[0].Answered <- review.Answer{Action: review.Terminate}
		p.next(string(review.Terminate), now)
	}
}

func (p *Prompt) command(name string, now time.Time) {
	const scrollPage = 5
	switch name {
	case "a":
		p.answer(review.Answer{Action: review.Approve}, now)
	case "l":
		if p.waiting[0].Once {
			p.hint = "This call is asked about every time: [a] allows it once."
		} else {
			p.answer(review.Answer{Action: review.Learn}, now)
		}
	case "g":
		if offersGrant(p.waiting[0].Request) {
			p.answer(review.Answer{Action: review.Grant}, now)
		} else {
			p.hint = "No standing grant can be saved from this request."
		}
	case "d":
		p.answer(review.Answer{Action: review.Deny}, now)
	case "t":
		p.answer(review.Answer{Action: review.Terminate}, now)
	case "esc":
		if p.page == summaryPage {
			p.answer(review.Answer{Action: review.Deny}, now)
		}
		p.turnTo(summaryPage)
	case "s", "b":
		if shown := p.waiting[0]; offersScope(shown.Request) {
			p.editor = newEditor(shown.Scope, name == "b")
		} else {
			p.hint = "No directory can be allowed or blocked from this request."
		}
	case "i":
		p.turnTo(inspectPage)
	case "h", "?":
		p.turnTo(helpPage)
	case "ctrl+l":
		p.turnTo(logPage)
	case "up":
		p.scroll--
	case "down":
		p.scroll++
	case "pgup", "shift+pgup":
		p.scroll -= scrollPage
	case "pgdown", "shift+pgdown":
		p.scroll += scrollPage
	}
}

func (p *Prompt) edit(key uv.Key, now time.Time) {
	switch key.String() {
	case "esc":
		p.editor = nil
	case "enter":
		if answer, err := p.editor.answer(); err != nil {
			p.hint = err.Error()
		} else {
			p.answer(answer, now)
		}
	default:
		p.editor.press(key)
	}
}

// turnTo shows a page, or the summary if that page is already on show.
func (p *Prompt) turnTo(wanted page) {
	if p.page == wanted {
		wanted = summaryPage
	}
	p.page, p.scroll = wanted, 0
}

func (p *Prompt) answer(answer review.Answer, now time.Time) {
	shown := p.waiting[0]
	if shown.Check != nil {
		if err := shown.Check(answer); err != nil {
			p.hint = err.Error()
			return
		}
	}
	shown.Answered <- answer
	p.next(string(answer.Action), now)
}

// next logs the outcome of the question on show and moves on with a fresh dialog.
func (p *Prompt) next(outcome string, now time.Time) {
	log := append([]string{now.Format(time.TimeOnly) + "  " + outcome + "  " + p.waiting[0].Call}, p.log...)
	*p = Prompt{waiting: p.waiting[1:], log: log[:min(len(log), maxLog)]}
}

func offersScope(request review.Request) bool {
	return request.Scope.Directory != "" && request.Score <= maxScopeScore
}
