package allowlist

import (
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/rulefile"
)

func TestRememberKeepsWhatTheUserWrote(t *testing.T) {
	request := call.Call{Type: call.HTTPRequest, URL: "https://ann@example.net:8443/a"}
	for before, kept := range map[string]string{
		"# mine\n[[deny]]\npattern = '*.csv'": "# mine",
		"allow = [{ pattern = '*.txt' }]":     "*.txt",
	} {
		path := filepath.Join(t.TempDir(), "allowlist.toml")
		require.NoError(t, os.WriteFile(path, []byte(before), 0o600))
		for range 2 {
			require.NoError(t, Remember(path, &request, "codex"))
		}
		file, err := rulefile.Read[Lists](path)
		require.NoError(t, err)
		require.Contains(t, string(file.Text), kept)
		require.Contains(t, file.Rules.Allow, entry{"*://example.net/*", []string{"codex"}})
		require.Equal(t, 2, len(file.Rules.Allow)+len(file.Rules.Deny))
	}
}

func TestRememberLeavesABrokenFileAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "allowlist.toml")
	require.NoError(t, os.WriteFile(path, []byte("allow = ["), 0o600))
	err := Remember(path, &call.Call{Type: call.FileRead, Path: "/a"}, "codex")
	require.ErrorContains(t, err, "allowlist.toml:1")
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "allow = [", string(text))
}

func TestAnswersGivenAtOnceAreAllKept(t *testing.T) {
	const answers = 8
	path := filepath.Join(t.TempDir(), "allowlist.toml")
	var reviewers sync.WaitGroup
	for i := range answers {
		reviewers.Go(func() {
			assert.NoError(t, Remember(path, &call.Call{Type: call.FileRead, Path: "/" + strconv.Itoa(i)}, "codex"))
		})
	}
	reviewers.Wait()
	file, err := rulefile.Read[Lists](path)
	require.NoError(t, err)
	require.Len(t, file.Rules.Allow, answers)
}
