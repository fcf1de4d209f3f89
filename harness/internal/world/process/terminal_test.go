package process

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestATerminalAnswersQueries(t *testing.T) {
	const askAndShow = `stty raw -echo; printf '\033[c'; printf 'got %s' "$(head -c 3 | tr '\033' E)"`
	terminal, err := StartOnTerminal(t.Context(), []string{"PATH=/usr/bin:/bin"}, "/bin/sh", "-c", askAndShow)
	require.NoError(t, err)
	require.NoError(t, terminal.Wait())
	require.Contains(t, terminal.Screen(), "got E[?")
}
