package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestATildeBeforeANameIsNotTheHome(t *testing.T) {
	home := filepath.Join(t.TempDir(), "u")
	for _, folder := range []string{home + "/project", home + "/shared", home + "bob/shared"} {
		require.NoError(t, os.MkdirAll(folder, 0o755))
	}
	w := Resolve(home+"/project", home, false, []string{"~/shared", "~bob/shared"})
	require.Equal(t, []string{home + "/shared"}, w.Extra)
	require.Len(t, w.Warnings, 1)
}
