package allowlist

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/filter/rulefile"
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
			pattern, err := Remember(path, &request, "codex")
			require.NoError(t, err)
			require.Equal(t, "*://example.net/*", pattern)
		}
		file, err := rulefile.Read[Lists](rulefile.Loader{}, path)
		require.NoError(t, err)
		require.Contains(t, string(file.Text), kept)
		require.Contains(t, file.Rules.Allow, entry{"*://example.net/*", []string{"codex"}})
		require.Equal(t, 2, len(file.Rules.Allow)+len(file.Rules.Deny))
	}
}

func TestRememberLeavesABrokenFileAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "allowlist.toml")
	require.NoError(t, os.WriteFile(path, []byte("allow = ["), 0o600))
	_, err := Remember(path, &call.Call{Type: call.FileRead, Path: "/a"}, "codex")
	require.ErrorContains(t, err, "allowlist.toml:1")
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "allow = [", string(text))
}
