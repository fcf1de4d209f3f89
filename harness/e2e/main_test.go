// Package e2e tests grith-conform as its users run it.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// bin holds grith-conform, agent-sim, and the reference under the name grith.
var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "grith-e2e-"); err == nil {
		err = buildPrograms()
	}
	code := 1
	if err != nil {
		fmt.Println(err)
	} else {
		code = m.Run()
	}
	os.RemoveAll(bin)
	os.Exit(code)
}

func buildPrograms() error {
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", bin, "../cmd/grith-conform", "../../reference/cmd/grith-ref", "../../agents-sim/cmd/agent-sim")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	if err := os.Chmod(bin, 0o755); err != nil {
		return err
	}
	return os.Symlink("grith-ref", filepath.Join(bin, "grith"))
}

// folder is a user's working directory, and their home.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T) folder {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.Chmod(filepath.Dir(dir), 0o755))
	return folder{t, dir}
}

func (f folder) write(name, content string) {
	path := filepath.Join(f.dir, name)
	require.NoError(f, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(f, os.WriteFile(path, []byte(content), 0o755))
}

func (f folder) read(name string) string {
	content, err := os.ReadFile(filepath.Join(f.dir, name))
	require.NoError(f, err)
	return string(content)
}

func (f folder) command(script string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-ec", script)
	// The guides write settings, which these variables would send to the developer's own folders.
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "XDG_") || strings.HasPrefix(v, "GRITH_") })
	cmd.Dir, cmd.Env = f.dir, append(inherited, "PATH="+bin+":"+os.Getenv("PATH"), "HOME="+f.dir)
	return cmd
}

// run returns the output of a script that must exit with the given code.
func (f folder) run(code int, script string) string {
	f.Helper()
	return f.finish(code, f.command(script))
}

func (f folder) finish(code int, cmd *exec.Cmd) string {
	f.Helper()
	output, err := cmd.CombinedOutput()
	require.NotNil(f, cmd.ProcessState, err)
	require.Equal(f, code, cmd.ProcessState.ExitCode(), "%s\n%s", cmd, output)
	return string(output)
}

func lastLine(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return lines[len(lines)-1]
}

// asWindowsSaves gives a text a byte order mark and CRLF line ends.
func asWindowsSaves(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }

const (
	keyRead = `{"type":"FileRead","path":"/home/u/.ssh/id_rsa"}`

	// mixedFeature has a scenario that passes, one that fails and one that is skipped.
	mixedFeature = `Feature: Mixed
  @SCORE-1
  Scenario: Passes
    When I test the call ` + keyRead + `
    Then the decision is "DENY"

  @SCORE-1
  Scenario: Fails <script>document.title="broken"</script>
    When I test the call ` + keyRead + `
    Then the score is 1.0

  @needs:no-such-program
  Scenario: Is skipped
    When I run ` + "`true`\n"

	runMixed = "grith-conform run --impl grith --features own "
)
