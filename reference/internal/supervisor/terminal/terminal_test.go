package terminal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/supervisor/prompt"
	"grith-conformance/reference/internal/supervisor/review"
)

func dialog(int, int) []string { return []string{"allow?", "[a] [d]"} }

// sent returns all that a display writes to its terminal.
func sent(t *testing.T, use func(*display)) string {
	out, err := os.Create(filepath.Join(t.TempDir(), "terminal"))
	require.NoError(t, err)
	defer out.Close()
	d := newDisplay(out)
	defer d.shadow.reset()
	use(d)
	written, err := os.ReadFile(out.Name())
	require.NoError(t, err)
	return string(written)
}

func render(t *testing.T, output string) string {
	s := shadow{width: defaultWidth, height: defaultHeight, backlog: []byte(output)}
	defer s.reset()
	var picture string
	s.emulate(func(emulator *vt.Emulator) { picture = emulator.Render() })
	require.NotEmpty(t, picture)
	return picture
}

func TestPromptAtAnyByteLeavesNoTrace(t *testing.T) {
	for _, output := range []string{
		"one\r\n\x1b[31mrôti 日本\x1b[m\x1b]0;title\a\r\nend",
		"shell\x1b[?1049h\x1b[2;23r\x1b[24;1H\x1b[7mstatus\x1b[23;1Hé\n\x1b[1mnext",
	} {
		want := render(t, output)
		for cut := range len(output) {
			got := sent(t, func(d *display) {
				d.output([]byte(output[:cut]))
				d.cover(dialog, false)
				d.output([]byte(output[cut:]))
				d.cover(dialog, false)
				d.uncover()
			})
			require.Equal(t, want, render(t, got), "prompt after %q", output[:cut])
		}
	}
}

func TestTitleStaysOutOfThePicture(t *testing.T) {
	// The second byte of this star is also the eight-bit code that ends a string.
	got := sent(t, func(d *display) {
		d.output([]byte("\x1b[?1049htext\x1b]0;✳ title\a"))
		d.cover(dialog, false)
	})
	assert.Equal(t, 1, strings.Count(got, "title"))
}

func TestQueriesDoNotWaitBehindAPrompt(t *testing.T) {
	got := sent(t, func(d *display) {
		d.cover(dialog, false)
		d.output([]byte("\x1b[6n"))
		d.send("|")
		d.uncover()
	})
	before, after, _ := strings.Cut(got, "|")
	assert.Contains(t, before, "\x1b[6n")
	assert.NotContains(t, after, "\x1b[6n")
}

func TestSelectingFreesTheMouseAndStopsRepaints(t *testing.T) {
	got := sent(t, func(d *display) {
		d.output([]byte("\x1b[?1002h"))
		d.cover(dialog, true)
		d.output([]byte("later"))
		d.cover(dialog, true)
	})
	assert.Contains(t, got, "\x1b[?1002l")
	assert.NotContains(t, got, "later")
}

func TestOnlyKeysAnswer(t *testing.T) {
	var p prompt.Prompt
	question := &prompt.Question{Answered: make(chan review.Answer, 1)}
	p.Add(question)
	k, now := newKeyboard(nil), time.Now()

	var replies []byte
	for _, read := range []string{"\x1b]11;rgb:", "aaaa/aaaa/aaaa\a", "\x1b[200~", "a", "\x1b[201~", "\x1b[<0;1;1M\x1b[5;7R", "\x1ba"} {
		replies = append(replies, k.answer(&p, []byte(read), now)...)
	}
	require.Empty(t, question.Answered)
	assert.Equal(t, "\x1b]11;rgb:aaaa/aaaa/aaaa\a\x1b[5;7R", string(replies))

	k.answer(&p, []byte("a"), now)
	assert.Len(t, question.Answered, 1)
}

func TestSplitReplyNeverApproves(t *testing.T) {
	const replies = "\x1b]4;1;rgb:aaaa/aaaa/aaaa\x1b\\\x1b]11;rgb:aaaa/aaaa/aaaa\a\x1bP>|alacritty\x1b\\\x1b[8;24;80t\x1b[Maaa"
	for first := 1; first < len(replies); first++ {
		for second := first + 1; second < len(replies); second++ {
			var p prompt.Prompt
			questions := []*prompt.Question{{Answered: make(chan review.Answer, 1)}, {Answered: make(chan review.Answer, 1)}}
			p.Add(questions[0])
			p.Add(questions[1])
			k, now := newKeyboard(nil), time.Now()
			k.noteTyping([]byte(replies[:first]), now)
			k.answer(&p, []byte(replies[first:second]), now)
			k.answer(&p, []byte(replies[second:]), now)
			// A read that ends in ESC cannot be told from the Escape key, which denies.
			if len(questions[0].Answered) > 0 {
				require.Equal(t, review.Deny, (<-questions[0].Answered).Action, "%q then %q", replies[:first], replies[first:second])
			}
			require.Empty(t, questions[1].Answered)
		}
	}
}

func TestPromptWaitsForAPauseInTyping(t *testing.T) {
	k, now := newKeyboard(nil), time.Now()
	k.noteTyping([]byte("please "), now)
	assert.True(t, k.busy(now.Add(typingPause/2)))
	assert.False(t, k.busy(now.Add(typingPause)))
	k.noteTyping([]byte("go\r"), now)
	assert.False(t, k.busy(now))
}

func BenchmarkOutput(b *testing.B) {
	line := strings.Repeat("\x1b[32mok\x1b[m  some/package/name  0.123s\r\n", 100)
	for name, opening := range map[string]string{"scrolling": "", "full-screen": "\x1b[?1049h"} {
		b.Run(name, func(b *testing.B) {
			out, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
			require.NoError(b, err)
			defer out.Close()
			d := newDisplay(out)
			d.output([]byte(opening))
			b.SetBytes(int64(len(line)))
			for b.Loop() {
				d.output([]byte(line))
			}
		})
	}
}
