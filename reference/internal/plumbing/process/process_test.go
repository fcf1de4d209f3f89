package process

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestOnlyTheVeryProcessIsSignalled(t *testing.T) {
	child := exec.Command("sleep", "60")
	require.NoError(t, child.Start())
	t.Cleanup(func() { _ = child.Process.Kill() })
	found := Find(child.Process.Pid)
	require.True(t, found.Alive())

	earlierOwner := Process{PID: found.PID, Started: found.Started - 1}
	require.ErrorIs(t, earlierOwner.Signal(unix.SIGKILL), os.ErrProcessDone)
	require.Error(t, Process{}.Signal(unix.SIGKILL))

	require.NoError(t, found.Signal(unix.SIGTERM))
	assert.True(t, found.Wait(time.Minute), "a zombie counts as gone")
	assert.EqualError(t, child.Wait(), "signal: terminated")
}
