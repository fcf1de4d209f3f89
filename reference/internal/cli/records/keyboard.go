package records

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

const (
	// The alternate screen, with the cursor hidden and pasted text marked as such.
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?2004h"
	leaveScreen = "\x1b[?2004l\x1b[?25h\x1b[?1049l"
	clearScreen = "\x1b[H\x1b[2J"

	ctrlC, ctrlD, escape = 0x03, 0x04, 0x1b
	noKey                = 0
)

func reviewOnTerminal(r *review) error {
	in := int(os.Stdin.Fd())
	saved, err := term.MakeRaw(in)
	if err != nil {
		return errors.New("digest review needs a terminal; a script can answer through POST /api/digest/{id}/approve and its siblings")
	}
	fmt.Print(enterScreen)
	keys := bufio.NewReader(os.Stdin)
	for more := true; more && err == nil; {
		width, height, sizeErr := term.GetSize(in)
		if sizeErr != nil || width == 0 {
			width, height = 80, 24
		}
		fmt.Print(clearScreen, strings.ReplaceAll(r.screen(width, height), "\n", "\r\n"))
		more, err = r.press(readKey(keys))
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

// readKey returns the next key in lower case. Every way of leaving reads as q, and the arrows as j and k. Other escape
// sequences and pasted text read as noKey: the letters in them must not answer anything.
func readKey(in *bufio.Reader) byte {
	key, err := in.ReadByte()
	switch {
	case err != nil, key == ctrlC, key == ctrlD, key == escape && in.Buffered() == 0:
		return 'q'
	case key > unicode.MaxASCII:
		return noKey
	case key != escape:
		return byte(unicode.ToLower(rune(key)))
	}
	switch readSequence(in) {
	case "[A", "OA":
		return 'k'
	case "[B", "OB":
		return 'j'
	case "[200~":
		skipPaste(in)
	}
	return noKey
}

// readSequence reads what follows an escape character, up to the sequence's final byte.
func readSequence(in io.ByteReader) string {
	var sequence []byte
	for {
		b, err := in.ReadByte()
		if err != nil {
			return ""
		}
		sequence = append(sequence, b)
		if opens := len(sequence) == 1 && (b == '[' || b == 'O'); !opens && (len(sequence) == 1 || b >= '@') {
			return string(sequence)
		}
	}
}

func skipPaste(in *bufio.Reader) {
	for {
		if text, err := in.ReadString('~'); err != nil || strings.HasSuffix(text, "\x1b[201~") {
			return
		}
	}
}
