package terminal

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/cancelreader"
	"golang.org/x/term"

	"grith-conformance/reference/internal/supervisor/prompt"
)

const (
	// typingPause is how long a person must have stopped typing before a prompt opens. Otherwise the next "a" of
	// their sentence would approve a call that they never saw.
	typingPause = 750 * time.Millisecond
	// sequenceTimeout is how long the rest of a split escape sequence may take to arrive.
	sequenceTimeout = 2 * time.Second
	// oldMouseReport looks complete, but three bytes follow it that may be any letters.
	oldMouseReport = "\x1b[M"
)

// keyboard reads the person's terminal in raw mode.
type keyboard struct {
	in    *os.File
	typed chan []byte
	// giveBack undoes take, and is nil while the terminal is not ours.
	giveBack func()

	decoder    uv.EventDecoder
	lastTyped  time.Time
	pasting    bool
	unfinished []byte
	splitAt    time.Time
}

func newKeyboard(in *os.File) *keyboard { return &keyboard{in: in, typed: make(chan []byte)} }

func (k *keyboard) take() error {
	if k.giveBack != nil {
		return nil
	}
	reader, err := cancelreader.NewReader(k.in)
	if err != nil {
		return err
	}
	before, err := term.MakeRaw(int(k.in.Fd()))
	if err != nil {
		return errors.Join(err, reader.Close())
	}
	stop := make(chan struct{})
	go func() {
		readInto(k.typed, reader, stop)
		<-stop
		reader.Close()
	}()
	k.giveBack = func() {
		reader.Cancel()
		close(stop)
		// It fails only on a terminal that has hung up.
		_ = term.Restore(int(k.in.Fd()), before)
	}
	return nil
}

func (k *keyboard) release() {
	if k.giveBack != nil {
		k.giveBack()
		k.giveBack = nil
	}
}

// input is one key, paste mark or reply of the terminal's, and the bytes that it came as.
type input struct {
	event uv.Event
	raw   []byte
}

// decode continues from the last read, whoever that went to. A tool can make the terminal send replies such as
// "rgb:aaaa/0000/0000", and the tail of one that was split between reads must never pass for keys.
func (k *keyboard) decode(typed []byte, now time.Time) (inputs []input) {
	if now.Sub(k.splitAt) < sequenceTimeout && startsSequence(slices.Concat(k.unfinished, typed)) {
		typed = slices.Concat(k.unfinished, typed)
	}
	k.unfinished = nil
	for len(typed) > 0 {
		n, event := k.decoder.Decode(typed)
		n = max(n, 1)
		if len(typed) < len(oldMouseReport)+3 && bytes.HasPrefix(typed, []byte(oldMouseReport)) {
			n, event = len(typed), uv.UnknownEvent(typed)
		}
		// The first byte or two of a sequence read as Escape, or as a key with Alt.
		_, unknown := event.(uv.UnknownEvent)
		if typed[0] == ansi.ESC && (len(typed) == 1 || startsSequence(typed) && (len(typed) == 2 || unknown && n == len(typed))) {
			k.unfinished, k.splitAt = typed, now
		}
		switch event.(type) {
		case uv.PasteStartEvent:
			k.pasting = true
		case uv.PasteEndEvent:
			k.pasting = false
		case uv.UnknownEvent:
		default:
			if key, pressed := event.(uv.KeyPressEvent); pressed && k.pasting {
				event = uv.PasteEvent{Content: key.Text}
			}
			inputs = append(inputs, input{event, typed[:n]})
		}
		typed = typed[n:]
	}
	return inputs
}

func startsSequence(typed []byte) bool {
	return len(typed) >= 2 && typed[0] == ansi.ESC && strings.IndexByte("[]P_^XO", typed[1]) >= 0
}

// noteTyping records input that went to the tool. Enter ends a burst of typing, since it is often what made the
// tool act.
func (k *keyboard) noteTyping(typed []byte, now time.Time) {
	for _, input := range k.decode(typed, now) {
		if key, pressed := input.event.(uv.KeyPressEvent); pressed {
			if k.lastTyped = now; key.MatchString("enter", "ctrl+j") {
				k.lastTyped = time.Time{}
			}
		}
	}
}

func (k *keyboard) busy(now time.Time) bool { return now.Sub(k.lastTyped) < typingPause }

// answer gives the keys in typed to the prompt, in whichever encoding the tool has asked the terminal for. It
// returns the rest: the terminal's replies to the tool's queries.
func (k *keyboard) answer(p *prompt.Prompt, typed []byte, now time.Time) (replies []byte) {
	// Keys that came with an answer were typed before the next request could be seen.
	answered := false
	for _, input := range k.decode(typed, now) {
		switch event := input.event.(type) {
		case uv.PasteEvent:
			p.Paste(event.Content)
		case uv.KeyPressEvent:
			answered = answered || !event.IsRepeat && p.Press(event.Key(), now)
		case uv.KeyReleaseEvent, uv.MouseEvent:
		default:
			replies = append(replies, input.raw...)
		}
	}
	return replies
}
