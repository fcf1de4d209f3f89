package terminal

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

const (
	// maxHeld is how much output may wait behind a prompt before the tool's writes block.
	maxHeld = 16 << 20
	// abortSequence ends an escape sequence or string that the tool has left half written.
	abortSequence = "\x18\x1b\\"
	asciiCharset  = "\x1b(B\x0f"
	// The size assumed for a terminal that reports none.
	defaultWidth, defaultHeight = 80, 24
)

// queries matches the requests for the cursor's position and the terminal's identity. Programs give up when these go
// unanswered, so they do not wait behind a prompt.
var queries = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[(6n|[>=]?0?c|\?u)`) })

// display is the person's screen. While a prompt covers it, the tool's output is held, and played afterwards onto the
// screen as it was before; so the result is what the tool alone would have left.
type display struct {
	out           *os.File
	width, height int
	modes         *modes
	shadow        shadow
	// overlay is nil unless a prompt is up.
	overlay *overlay
	// postponed is set once a prompt has waited for the tool to finish a character.
	postponed bool
}

type overlay struct {
	// beneath is the full-screen program's picture. It is nil over the main screen, which the terminal keeps for us.
	beneath []string
	held    []byte
	painted []string
	frozen  bool
}

func newDisplay(out *os.File) *display {
	d := &display{out: out, modes: newModes()}
	d.resize(0, 0)
	return d
}

func (d *display) covered() bool { return d.overlay != nil }

func (d *display) full() bool { return d.covered() && len(d.overlay.held) >= maxHeld }

// send ignores failure: with the terminal gone, the session still has to end in good order.
func (d *display) send(text string) { _, _ = d.out.WriteString(text) }

func (d *display) output(chunk []byte) {
	d.shadow.add(chunk, d.modes.fullScreen())
	if !d.covered() {
		d.play(chunk)
		return
	}
	d.overlay.held = append(d.overlay.held, queries().ReplaceAllFunc(chunk, func(query []byte) []byte {
		d.send(string(query))
		return nil
	})...)
}

func (d *display) play(chunk []byte) {
	d.send(string(chunk))
	d.modes.follow(chunk)
}

func (d *display) resize(width, height int) {
	if width == 0 || height == 0 {
		width, height = defaultWidth, defaultHeight
	}
	d.width, d.height = width, height
	d.shadow.resize(width, height)
	if d.covered() {
		d.overlay.painted = nil
	}
}

// cover draws the dialog at the foot of the screen, with the tool's live picture above it.
func (d *display) cover(dialog func(width, height int) []string, frozen bool) {
	if !d.covered() {
		// Half a character cannot be taken back as half a sequence can, but the other half is surely on its way.
		if d.postponed = !d.postponed && d.modes.midCharacter(); d.postponed {
			return
		}
		d.open()
	}
	if frozen != d.overlay.frozen {
		d.overlay.frozen = frozen
		d.send(d.modes.sequence(mouseModes, !frozen))
	} else if frozen && d.overlay.painted != nil {
		return
	}
	rows := dialog(d.width, d.height)
	picture, cursorRow := d.shadow.picture()
	above, first := d.height-len(rows), 0
	if !d.modes.fullScreen() {
		first = max(cursorRow+1-above, 0)
	}
	d.paint(slices.Concat(picture[first:first+above], rows))
}

func (d *display) open() {
	d.overlay = &overlay{held: d.modes.takeUnfinished()}
	if len(d.overlay.held) > 0 {
		d.send(abortSequence)
	}
	if d.modes.fullScreen() {
		d.overlay.beneath, _ = d.shadow.picture()
	} else {
		d.send(ansi.SetModeAltScreenSaveCursor)
	}
	d.send(ansi.SaveCursor + ansi.HideCursor)
}

// paint rewrites the rows that changed. It addresses each, so that the tool's scrolling region can stay as it is, and
// puts the cursor back with the tool's colours and character set.
func (d *display) paint(rows []string) {
	var frame strings.Builder
	for y := range d.height {
		row := ""
		if y < len(rows) {
			row = rows[y]
		}
		if painted := d.overlay.painted; y >= len(painted) || painted[y] != row {
			frame.WriteString(ansi.CursorPosition(1, y+1) + ansi.ResetStyle + ansi.EraseEntireLine + ansi.Truncate(row, d.width, ""))
		}
	}
	d.overlay.painted = rows
	if frame.Len() > 0 {
		d.send(ansi.SetModeSynchronizedOutput + asciiCharset + frame.String() + ansi.RestoreCursor + ansi.ResetModeSynchronizedOutput)
	}
}

func (d *display) uncover() {
	if !d.covered() {
		return
	}
	if d.overlay.beneath != nil {
		d.paint(d.overlay.beneath)
	} else {
		d.send(ansi.ResetModeAltScreenSaveCursor)
	}
	if d.overlay.frozen {
		d.send(d.modes.sequence(mouseModes, true))
	}
	if !d.modes.cursorHidden {
		d.send(ansi.ShowCursor)
	}
	held := d.overlay.held
	d.overlay = nil
	d.play(held)
}

// close undoes what a tool that was killed had no chance to.
func (d *display) close() {
	d.send(d.modes.undo())
	d.shadow.reset()
}
