package hidepath_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	_ "grith-conformance/harness/internal/steps"
)

func TestGodogRunsNoProgramAndPathComesBack(t *testing.T) {
	if want := os.Getenv("WANT_PATH"); want != "" {
		require.Equal(t, want, os.Getenv("PATH"))
		return
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go"), []byte("#!/bin/sh\n: > "+dir+"/ran\n"), 0o755))
	again := exec.Command("/proc/self/exe")
	again.Env = []string{"PATH=" + dir, "WANT_PATH=" + dir}
	output, err := again.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.NoFileExists(t, filepath.Join(dir, "ran"))
}
