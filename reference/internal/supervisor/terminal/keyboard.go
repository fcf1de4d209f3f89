package terminal

import (
	"errors"
	"os"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/muesli/cancelreader"
	"golang.org/x/term"

	"grith-conformance/reference/internal/plumbing/keys"
	"grith-conformance/reference/internal/supervisor/prompt"
)

// typingPause is how long a person must have stopped typing before a prompt opens. Otherwise the next "a" of
// their sentence would approve a call that they never saw.
const typingPause = 750 * time.Millisecond

// keyboard reads the person's terminal in raw mode.
type keyboard struct {
	in    *os.File
	typed chan []byte
	// giveBack undoes take, and is nil while the terminal is not ours.
	giveBack func()

	// decoder sees every read, whether that goes to the tool or to a prompt.
	decoder   keys.Decoder
	lastTyped time.Time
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
	for _, input := range k.decoder.Decode(typed, now) {
		if key, pressed := input.Event.(uv.KeyPressEvent); pressed {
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
	for _, input := range k.decoder.Decode(typed, now) {
		switch event := input.Event.(type) {
		case uv.PasteEvent:
			p.Paste(event.Content)
		case uv.KeyPressEvent:
			answered = answered || !event.IsRepeat && p.Press(event.Key(), now)
		case uv.KeyReleaseEvent, uv.MouseEvent:
		default:
			replies = append(replies, input.Raw...)
		}
	}
	return replies
}
