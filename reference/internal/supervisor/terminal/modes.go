package terminal

import (
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
)

// maxUnfinished bounds the copy of a half-written sequence. Only an inline image is longer.
const maxUnfinished = 1 << 20

// Private modes, by their numbers in xterm.
var (
	screenModes = []int{47, 1047, 1049}
	mouseModes  = []int{1000, 1002, 1003}
	// reportModes make the terminal send sequences that a shell would show as junk.
	reportModes = []int{1004, 1006, 2004}
)

const cursorMode = 25

// modes follows the state that the tool's output has put the real terminal in.
type modes struct {
	parser       *ansi.Parser
	set          map[int]bool
	cursorHidden bool
	// keyboardDepth counts the tool's entries on the stack of the kitty keyboard protocol.
	keyboardDepth int
	// unfinished is the start of an escape sequence or character whose end has not come yet.
	unfinished []byte
}

// keepTitlesWhole stops the parser, which the emulator shares, from ending a window title at the byte 0x9c. That
// is a terminator only in eight-bit encodings; in UTF-8 it is part of characters such as ✳.
var keepTitlesWhole = sync.OnceFunc(func() {
	parser.Table.AddOne(ansi.ST, parser.OscStringState, parser.PutAction, parser.OscStringState)
})

func newModes() *modes {
	keepTitlesWhole()
	m := &modes{parser: ansi.NewParser(), set: map[int]bool{}}
	m.parser.SetHandler(ansi.Handler{HandleCsi: m.apply})
	return m
}

func (m *modes) follow(output []byte) {
	for _, b := range output {
		m.parser.Advance(b)
		if m.parser.State() == parser.GroundState {
			m.unfinished = m.unfinished[:0]
		} else if len(m.unfinished) < maxUnfinished {
			m.unfinished = append(m.unfinished, b)
		}
	}
}

func (m *modes) apply(command ansi.Cmd, params ansi.Params) {
	switch prefix, final := command.Prefix(), command.Final(); {
	case prefix == '?' && (final == 'h' || final == 'l'):
		params.ForEach(0, func(_, mode int, _ bool) { m.change(mode, final == 'h') })
	case prefix == '>' && final == 'u':
		m.keyboardDepth++
	case prefix == '<' && final == 'u':
		count, _, _ := params.Param(0, 1)
		m.keyboardDepth = max(m.keyboardDepth-count, 0)
	}
}

func (m *modes) change(mode int, on bool) {
	if mode == cursorMode {
		m.cursorHidden = !on
	}
	// Within each of these groups, one mode replaces or ends the others.
	for _, group := range [][]int{screenModes, mouseModes} {
		if slices.Contains(group, mode) {
			for _, other := range group {
				delete(m.set, other)
			}
			m.set[mode] = on
		}
	}
	if slices.Contains(reportModes, mode) {
		m.set[mode] = on
	}
}

func (m *modes) fullScreen() bool {
	return slices.ContainsFunc(screenModes, func(mode int) bool { return m.set[mode] })
}

func (m *modes) midCharacter() bool { return m.parser.State() == parser.Utf8State }

// takeUnfinished forgets the half-written sequence, and returns it to be played again.
func (m *modes) takeUnfinished() []byte {
	unfinished := m.unfinished
	m.unfinished = nil
	m.parser.Reset()
	return unfinished
}

// sequence switches on or off those of the group's modes that the tool has set.
func (m *modes) sequence(group []int, on bool) string {
	var text strings.Builder
	for _, mode := range group {
		switch {
		case m.set[mode] && on:
			text.WriteString(ansi.SetMode(ansi.DECMode(mode)))
		case m.set[mode]:
			text.WriteString(ansi.ResetMode(ansi.DECMode(mode)))
		}
	}
	return text.String()
}

// undo returns what puts the terminal back to rest: nothing, if the tool has tidied up.
func (m *modes) undo() string {
	text := ""
	if m.keyboardDepth > 0 {
		text += ansi.PopKittyKeyboard(m.keyboardDepth)
	}
	if m.fullScreen() {
		text += ansi.SetTopBottomMargins(0, 0)
	}
	text += m.sequence(slices.Concat(mouseModes, reportModes, screenModes), false)
	if m.cursorHidden {
		text += ansi.ShowCursor
	}
	return text
}
