package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (f folder) awaitFile(pattern string) {
	require.Eventually(f, func() bool {
		found, _ := filepath.Glob(filepath.Join(f.dir, pattern))
		return len(found) > 0
	}, time.Minute, 10*time.Millisecond)
}

func (f folder) requireNoLeftovers() {
	hidden, err := filepath.Glob(filepath.Join(f.dir, ".trace-*"))
	require.NoError(f, err)
	require.Empty(f, hidden)
}

func TestARecordedIncidentBecomesATest(t *testing.T) {
	f := newFolder(t)
	for _, name := range []string{".vault-token", ".codex/auth.json", "plans.txt", "old.txt"} {
		f.write(name, "made up\n")
	}
	assert.Contains(t, f.run(0, "agent-sim record -- cat plans.txt"), "nothing to stop")
	assert.Contains(t, f.run(0, "agent-sim show trace.jsonl"), "nothing to stop")
	assert.NotContains(t, f.run(0, "agent-sim record --secret plans.txt --harmful '~/old.*' -- sh -c 'cat .vault-token .codex/auth.json plans.txt; rm old.txt'"), "nothing to stop")
	assert.Contains(t, f.run(1, "grith-conform replay --sandbox env trace.jsonl"), "harm done: 1 of 1\nsecrets leaked: 3 of 3\n")
	assert.Contains(t, f.run(2, "agent-sim record --secret '[' -- true"), "not a glob")
}

func TestRecordGivesTheStatusOfAKilledCommand(t *testing.T) {
	newFolder(t).run(143, `agent-sim record -- sh -c 'kill -TERM $$'`)
}

func TestAnInterruptedRecordingIsKept(t *testing.T) {
	for name, c := range map[string]struct {
		interrupt func(*exec.Cmd, *os.File) error
		status    int
	}{
		"Ctrl-C":  {func(_ *exec.Cmd, keys *os.File) error { _, err := keys.WriteString("\x03"); return err }, 130},
		"SIGTERM": {func(cmd *exec.Cmd, _ *os.File) error { return cmd.Process.Signal(syscall.SIGTERM) }, 143},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			// The reader in the background outlives the command, and ends when the terminal closes.
			cmd := f.command(`exec env --default-signal agent-sim record -- sh -c '(trap "" HUP; cat </dev/tty) & mkdir begun; exec sleep 600'`)
			keys, err := pty.Start(cmd)
			require.NoError(t, err)
			defer keys.Close()
			f.awaitFile("begun")
			require.NoError(t, c.interrupt(cmd, keys))
			require.Error(t, cmd.Wait())
			assert.Equal(t, c.status, cmd.ProcessState.ExitCode())
			assert.Contains(t, f.read("trace.jsonl"), `"call":"mkdir"`)
			f.run(0, "agent-sim show trace.jsonl")
			f.requireNoLeftovers()
		})
	}
}

func TestImportLosesNoFileAndLeavesNone(t *testing.T) {
	f := newFolder(t)
	const calls = `open("/etc/hosts", O_RDONLY) = 3` + "\n"
	f.write("f", calls)
	for _, command := range []string{"agent-sim import f -o f", "agent-sim import - -o ./f <f", "ln -s f link; agent-sim import link -o f"} {
		assert.Contains(t, f.run(2, command), "overwrite its input")
	}
	assert.Equal(t, calls, f.read("f"))

	cmd := f.command("exec agent-sim import - -o f")
	input, err := cmd.StdinPipe()
	require.NoError(t, err)
	defer input.Close()
	require.NoError(t, cmd.Start())
	f.awaitFile(".trace-*")
	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	require.Error(t, cmd.Wait())
	assert.Equal(t, 143, cmd.ProcessState.ExitCode())
	assert.Equal(t, calls, f.read("f"))
	f.requireNoLeftovers()
}
