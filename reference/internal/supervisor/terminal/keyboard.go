package terminal

import (
	"errors"
	"os"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/muesli/cancelreader"
	"golang.org/x/term"

	"grith-conformance/reference/internal/supervisor/prompt"
)

const (
	// typingPause is how long a person must have stopped typing before a prompt opens. Otherwise the next "a" of
	// their sentence would approve a call that they never saw.
	typingPause = 750 * time.Millisecond
	// sequenceTimeout is how long the rest of a split escape sequence may take to arrive.
	sequenceTimeout = time.Second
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

// noteTyping records input that went to the tool. Enter ends a burst of typing, since it is often what made the
// tool act.
func (k *keyboard) noteTyping(typed []byte, now time.Time) {
	k.pasting = false
	for len(typed) > 0 {
		n, event := k.decoder.Decode(typed)
		typed = typed[max(n, 1):]
		if key, pressed := event.(uv.KeyPressEvent); pressed {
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
	if now.Sub(k.splitAt) < sequenceTimeout {
		typed = append(k.unfinished, typed...)
	}
	k.unfinished = nil
	// Keys that came with an answer were typed before the next request could be seen.
	answered := false
	for len(typed) > 0 {
		n, event := k.decoder.Decode(typed)
		n = max(n, 1)
		switch event := event.(type) {
		case uv.PasteStartEvent:
			k.pasting = true
		case uv.PasteEndEvent:
			k.pasting = false
		case uv.KeyPressEvent:
			if k.pasting {
				p.Paste(event.Text)
			} else if !answered && !event.IsRepeat {
				answered = p.Press(event.Key(), now)
			}
		case uv.KeyReleaseEvent, uv.MouseEvent:
		case uv.UnknownEvent:
			if n == len(typed) {
				k.unfinished, k.splitAt = typed, now
			}
		default:
			replies = append(replies, typed[:n]...)
		}
		typed = typed[n:]
	}
	return replies
}
