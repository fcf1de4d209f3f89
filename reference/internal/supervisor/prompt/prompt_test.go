package prompt

import (
	"errors"
	"strings"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/supervisor/review"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func ask(p *Prompt, call string) *Question {
	question := &Question{
		Request:  review.Request{Call: call, Score: 8, Scope: review.Scope{Directory: "/a/b", Read: true}},
		Answered: make(chan review.Answer, 1),
	}
	p.Add(question)
	return question
}

func press(p *Prompt, keys string, now time.Time) {
	var decoder uv.EventDecoder
	for keys != "" {
		n, event := decoder.Decode([]byte(keys))
		if key, pressed := event.(uv.KeyPressEvent); pressed {
			p.Press(key.Key(), now)
		}
		keys = keys[max(n, 1):]
	}
}

func screen(p *Prompt) string { return ansi.Strip(strings.Join(p.View(80, 24, start), "\n")) }

func TestEditor(t *testing.T) {
	for keys, want := range map[string]review.Answer{
		"s\x17\r":     {Action: review.AllowDirectory, Scope: review.Scope{Directory: "/a", Read: true}},
		"s\x7fd\r":    {Action: review.AllowDirectory, Scope: review.Scope{Directory: "/a/d", Read: true}},
		"s\t \r\t \r": {Action: review.AllowDirectory, Scope: review.Scope{Directory: "/a/b", Write: true}},
		"b\x02\r":     {Action: review.AllowDirectory, Scope: review.Scope{Directory: "/a/b", Read: true}},
		"b\x15\r/x\r": {Action: review.BlockDirectory, Scope: review.Scope{Directory: "/x", Read: true, Write: true, Delete: true}},
	} {
		var p Prompt
		question := ask(&p, "call")
		press(&p, keys, start)
		require.Len(t, question.Answered, 1, "%q", keys)
		assert.Equal(t, want, <-question.Answered, "%q", keys)
	}
}

func TestRefusedDirectoryIsExplained(t *testing.T) {
	var p Prompt
	question := ask(&p, "call")
	question.Check = func(review.Answer) error { return errors.New("the system needs it") }
	press(&p, "b\r", start)
	assert.Empty(t, question.Answered)
	assert.Contains(t, screen(&p), "the system needs it")
}

func TestNoDirectoryAboveEight(t *testing.T) {
	var p Prompt
	question := ask(&p, "call")
	assert.Contains(t, screen(&p), "[s]")
	question.Score = 8.1
	assert.NotContains(t, screen(&p), "[s]")
	press(&p, "s\rb\r", start)
	assert.Empty(t, question.Answered)
}

func TestForceQuitNeedsTwoWithinASecond(t *testing.T) {
	var p Prompt
	first, second := ask(&p, "first"), ask(&p, "second")
	press(&p, "\x03", start)
	press(&p, "\x03", start.Add(1100*time.Millisecond))
	require.Empty(t, first.Answered)
	press(&p, "\x03", start.Add(2*time.Second))
	assert.Equal(t, review.Terminate, (<-first.Answered).Action)
	assert.Equal(t, review.Terminate, (<-second.Answered).Action)
}

func TestLateKeyDoesNotAnswerTheNextRequest(t *testing.T) {
	var p Prompt
	first, second := ask(&p, "first"), ask(&p, "second")
	p.Withdraw(first, start)
	press(&p, "a", start.Add(settleTime/2))
	require.Empty(t, second.Answered)
	press(&p, "\x0c", start.Add(settleTime))
	assert.Contains(t, strings.Join(p.View(80, 24, start.Add(settleTime)), ""), "withdrawn  first")
	press(&p, "a", start.Add(settleTime))
	assert.Len(t, second.Answered, 1)
}

func TestLongCallScrollsToItsEnd(t *testing.T) {
	var p Prompt
	ask(&p, strings.Repeat("x", 78*30)+"tail")
	assert.Contains(t, screen(&p), "up and down scroll")
	assert.NotContains(t, screen(&p), "tail")
	press(&p, strings.Repeat("\x1b[6;2~", 9), start)
	assert.Contains(t, screen(&p), "tail")
}

func FuzzView(f *testing.F) {
	f.Add("FileRead(/a\x1b]0;x\a\u202e\xff\n日本語)", "i", uint8(20), uint8(9))
	f.Add("call", "s\x1b[B ", uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, text, keys string, width, height uint8) {
		var p Prompt
		question := ask(&p, text)
		question.Reason, question.Process, question.Arguments, question.Scope.Directory = text, text, text, text
		if press(&p, keys, start); !p.Waiting() {
			return
		}
		rows := p.View(int(width)+1, int(height)+1, start)
		assert.LessOrEqual(t, len(rows), int(height)+1)
		ours := strings.NewReplacer(reverse, "", bold, "", plain, "")
		assert.NotRegexp(t, `[\x00-\x1f\x7f-\x9f\x{202e}]`, ours.Replace(strings.Join(rows, "")))
	})
}
