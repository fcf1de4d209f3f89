// Package printable makes text that an agent chose safe to show to a person.
package printable

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns text as one line that cannot move the cursor, recolour the
// terminal or reorder what is shown. Control and bidirectional characters and
// bytes that are not UTF-8 become escapes such as \n, \x1b and \u202e.
func Line(text string) string { return escape(text, steersTerminal) }

// UTF8 returns text with each byte that is not UTF-8 written as \xNN, so that
// it survives JSON and databases. Valid text comes back unchanged.
func UTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return escape(text, func(rune) bool { return false })
}

func steersTerminal(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func escape(text string, unsafe func(rune) bool) string {
	var out strings.Builder
	out.Grow(len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case unsafe(r):
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}
