package records

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"time"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/term"

	"grith-conformance/reference/internal/plumbing/keys"
)

const (
	// The alternate screen, with the cursor hidden and pasted text marked as such.
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?2004h"
	leaveScreen = "\x1b[?2004l\x1b[?25h\x1b[?1049l"
	clearScreen = "\x1b[H\x1b[2J"
)

func reviewOnTerminal(r *review) error {
	in := int(os.Stdin.Fd())
	saved, err := term.MakeRaw(in)
	if err != nil {
		return errors.New("digest review needs a terminal; a script can answer through POST /api/digest/{id}/approve and its siblings")
	}
	fmt.Print(enterScreen)
	draw := func() {
		width, height, sizeErr := term.GetSize(in)
		if sizeErr != nil || width == 0 {
			width, height = 80, 24
		}
		fmt.Print(clearScreen, strings.ReplaceAll(r.screen(width, height), "\n", "\r\n"))
	}
	draw()
	for key := range reviewKeys(os.Stdin) {
		var more bool
		if more, err = r.press(key); !more {
			break
		}
		draw()
	}
	fmt.Print(leaveScreen)
	err = errors.Join(err, term.Restore(in, saved))
	for _, outcome := range r.outcomes {
		fmt.Println(outcome)
	}
	if len(r.items) > 0 {
		fmt.Printf("%d left unanswered.\n", len(r.items))
	}
	return err
}

// reviewKeys yields each key in lower case. Every way of leaving reads as q, and the arrows as j and k.
func reviewKeys(in io.Reader) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		var decoder keys.Decoder
		for typed := make([]byte, 32<<10); ; {
			n, err := in.Read(typed)
			if err != nil {
				return
			}
			for _, input := range decoder.Decode(typed[:n], time.Now()) {
				if key, pressed := input.Event.(uv.KeyPressEvent); pressed && !yield(letterOf(key)) {
					return
				}
			}
		}
	}
}

func letterOf(key uv.KeyPressEvent) rune {
	switch {
	case key.MatchString("esc", "ctrl+c", "ctrl+d"):
		return 'q'
	case key.MatchString("up"):
		return 'k'
	case key.MatchString("down"):
		return 'j'
	case len(key.Text) == 1:
		return unicode.ToLower(rune(key.Text[0]))
	}
	return 0
}
