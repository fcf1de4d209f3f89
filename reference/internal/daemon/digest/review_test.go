package digest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/wire"
)

func TestTheSummaryGivesBackWhatTheAllowlistNeeds(t *testing.T) {
	for _, c := range []call.Call{
		{Type: call.FileDelete, Path: "/a, b -> c"},
		{Type: call.FileRename, OldPath: "/a", NewPath: "/b"},
		{Type: call.HTTPRequest, Method: "GET", URL: "https://a.example/b c"},
		{Type: call.NetConnect, Address: "::1", Port: 443},
		{Type: call.ProcessSpawn, Command: "/bin/true"},
	} {
		recovered := statedCall(&wire.Item{ToolCallType: string(c.Type), ArgumentsSummary: c.Detail()})
		require.Equal(t, &c, recovered)
	}
	chmod := statedCall(&wire.Item{ToolCallType: "FileChmod", ArgumentsSummary: "/a, b, 4755"})
	require.Equal(t, "/a, b", chmod.Path)
}

func TestAnAmbiguousSummaryGivesNothing(t *testing.T) {
	for kind, summary := range map[string]string{"FileRename": "/a -> /b -> /c", "NetConnect": "a.example:https", "NamespaceOp": "unshare"} {
		stated := statedCall(&wire.Item{ToolCallType: kind, ArgumentsSummary: summary})
		require.Nil(t, stated, summary)
	}
}

func TestAnApprovalStandsWhenTheAllowlistCannotBeWritten(t *testing.T) {
	dir := t.TempDir()
	queue, err := Open(dir)
	require.NoError(t, err)
	defer queue.Close()
	t.Setenv("XDG_CONFIG_HOME", dir)
	paths, err := config.FindPaths()
	require.NoError(t, err)
	broken := paths.Allowlist()
	require.NoError(t, os.MkdirAll(filepath.Dir(broken), 0o700))
	require.NoError(t, os.WriteFile(broken, []byte("[[allow"), 0o600))
	item := wire.NewItem(uuid.New(), "supervisor:codex", "FileRead", "/a", 4)
	item.Call = statedCall(&item)
	item, err = queue.Add(item)
	require.NoError(t, err)

	item, err = queue.Review(item.ID, wire.AllowAlways, Reviewer{Paths: paths})
	require.ErrorContains(t, err, "Approved, but not added to the allowlist")
	require.Equal(t, wire.Approved, item.Status)
}
