package records

import (
	"bufio"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzPastedTextIsNoKey(f *testing.F) {
	for _, seed := range []string{"", "approve all", "a\x1b[Aa", "\x1b", "\x1b[", "\x03é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pasted string) {
		if strings.Contains(pasted, "[201~") {
			return // a terminal filters the end marker out of what it pastes
		}
		in := bufio.NewReader(strings.NewReader("\x1b[200~" + pasted + "\x1b[201~D"))
		require.EqualValues(t, noKey, readKey(in))
		require.EqualValues(t, 'd', readKey(in))
	})
}
