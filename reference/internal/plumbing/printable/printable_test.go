package printable

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLineEscapesWhatSteersATerminal(t *testing.T) {
	require.Equal(t, `a\n\x1b[2J\u009b\u202e\u2028\xff é→\'`, Line("a\n\x1b[2J\u009b\u202e\u2028\xff é→\\'"))
}

func TestUTF8EscapesOnlyStrayBytes(t *testing.T) {
	require.Equal(t, "a\n\ufffd\\xff", UTF8("a\n\ufffd\xff"))
}
