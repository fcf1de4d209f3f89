package keys

import (
	"strings"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/stretchr/testify/require"
)

func FuzzPastedTextIsNoKey(f *testing.F) {
	for _, seed := range []string{"", "approve all", "a\x1b[Aa", "\x1b", "\x1b[", "\x1b[M", "\x1b]", "\x9f", "\x03é"} {
		f.Add(seed, uint(3))
	}
	f.Fuzz(func(t *testing.T, pasted string, split uint) {
		if strings.Contains(pasted, "\x1b[201~") {
			return // a terminal filters the end marker out of what it pastes
		}
		rest := pasted + "\x1b[201~d"
		split %= uint(len(rest))
		var decoder Decoder
		var pressed []string
		buffer := make([]byte, len(rest)+6)
		for _, read := range []string{"\x1b[200~" + rest[:split], rest[split:]} {
			for _, input := range decoder.Decode(buffer[:copy(buffer, read)], time.Now()) {
				if key, ok := input.Event.(uv.KeyPressEvent); ok {
					pressed = append(pressed, key.String())
				}
			}
		}
		require.Equal(t, []string{"d"}, pressed)
	})
}
