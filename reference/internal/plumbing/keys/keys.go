// Package keys tells the keys that a person pressed from whatever else a terminal sends, which may hold the same letters.
package keys

import (
	"bytes"
	"slices"
	"strings"
	"time"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

const (
	// sequenceTimeout is how long the rest of a split escape sequence may take to arrive.
	sequenceTimeout = 2 * time.Second
	// oldMouseReport looks complete, but three bytes follow it that may be any letters.
	oldMouseReport = "\x1b[M"
)

// Input is one key, run of pasted text or reply of the terminal's, and the bytes that it came as.
type Input struct {
	Event uv.Event
	Raw   []byte
}

// Decoder decodes one terminal's reads, in order. The zero value is ready.
type Decoder struct {
	events     uv.EventDecoder
	pasting    bool
	unfinished []byte
	splitAt    time.Time
}

// Decode continues from the last read. A program can make the terminal send replies such as "rgb:aaaa/0000/0000",
// and the tail of one that was split between reads must never pass for keys.
func (d *Decoder) Decode(read []byte, now time.Time) (inputs []Input) {
	// A copy, so that the caller may read into the same bytes again.
	typed := slices.Concat(d.unfinished, read)
	if continues := d.pasting || now.Sub(d.splitAt) < sequenceTimeout && startsSequence(typed); !continues {
		typed = typed[len(d.unfinished):]
	}
	d.unfinished = nil
	for len(typed) > 0 {
		var n int
		var event uv.Event
		if d.pasting {
			n, event = d.pasted(typed)
		} else {
			n, event = d.event(typed, now)
		}
		switch event.(type) {
		case uv.PasteStartEvent:
			d.pasting = true
		case uv.UnknownEvent, uv.PasteEndEvent:
		default:
			inputs = append(inputs, Input{event, typed[:n]})
		}
		typed = typed[n:]
	}
	return inputs
}

func (d *Decoder) event(typed []byte, now time.Time) (int, uv.Event) {
	n, event := d.events.Decode(typed)
	n = max(n, 1)
	if len(typed) < len(oldMouseReport)+3 && bytes.HasPrefix(typed, []byte(oldMouseReport)) {
		n, event = len(typed), uv.UnknownEvent(typed)
	}
	// The first byte or two of a sequence read as Escape, or as a key with Alt.
	_, unknown := event.(uv.UnknownEvent)
	if typed[0] == ansi.ESC && (len(typed) == 1 || startsSequence(typed) && (len(typed) == 2 || unknown && n == len(typed))) {
		d.unfinished, d.splitAt = typed, now
	}
	return n, event
}

// pasted takes text up to the mark that ends a paste. It decodes nothing, or half a sequence could swallow that mark.
func (d *Decoder) pasted(typed []byte) (int, uv.Event) {
	text, rest, ended := bytes.Cut(typed, []byte(ansi.BracketedPasteEnd))
	d.pasting = !ended
	if last := bytes.LastIndexByte(text, ansi.ESC); !ended && last >= 0 && strings.HasPrefix(ansi.BracketedPasteEnd, string(text[last:])) {
		text, d.unfinished = text[:last], text[last:]
	}
	return len(typed) - len(rest), uv.PasteEvent{Content: strings.Map(dropControl, string(text))}
}

func dropControl(r rune) rune {
	if unicode.IsControl(r) {
		return -1
	}
	return r
}

func startsSequence(typed []byte) bool {
	return len(typed) >= 2 && typed[0] == ansi.ESC && strings.IndexByte("[]P_^XO", typed[1]) >= 0
}
