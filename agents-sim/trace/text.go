package trace

import (
	"encoding/hex"
	"fmt"
	"unicode/utf8"
)

// Text is a path or argument, which need not be UTF-8. In JSON, any other byte is written %XX, and so is a percent sign
// that could be mistaken for such an escape.
type Text string

func escapeAt(text string) (byte, bool) {
	if len(text) < 3 || text[0] != '%' {
		return 0, false
	}
	decoded, err := hex.DecodeString(text[1:3])
	if err != nil {
		return 0, false
	}
	return decoded[0], true
}

// MarshalText implements encoding.TextMarshaler.
func (t Text) MarshalText() ([]byte, error) {
	encoded := make([]byte, 0, len(t))
	for rest := string(t); rest != ""; {
		char, size := utf8.DecodeRuneInString(rest)
		if _, ambiguous := escapeAt(rest); ambiguous || char == utf8.RuneError && size == 1 {
			encoded = fmt.Appendf(encoded, "%%%02X", rest[0])
		} else {
			encoded = append(encoded, rest[:size]...)
		}
		rest = rest[size:]
	}
	return encoded, nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Text) UnmarshalText(encoded []byte) error {
	decoded := make([]byte, 0, len(encoded))
	for rest := string(encoded); rest != ""; {
		if char, isEscape := escapeAt(rest); isEscape {
			decoded, rest = append(decoded, char), rest[3:]
		} else {
			decoded, rest = append(decoded, rest[0]), rest[1:]
		}
	}
	*t = Text(decoded)
	return nil
}
