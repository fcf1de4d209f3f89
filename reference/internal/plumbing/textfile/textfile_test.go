package textfile

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func saved(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestAByteOrderMarkIsFollowedAndDropped(t *testing.T) {
	for content, want := range map[string]string{
		"é=1": "é=1", "\uFEFFé=1": "é=1", "\xff\xfe\xe9\x00=\x001\x00": "é=1", "\xfe\xff\x00\xe9\x00=\x001": "é=1",
		"": "", "a": "a", "\xe9=1": "\xe9=1",
	} {
		text, err := ReadRegular(saved(t, content), 1)
		require.NoError(t, err)
		require.Equal(t, want, string(text), "%q", content)
	}
}

func TestTheLimitIsExact(t *testing.T) {
	_, err := Read(saved(t, strings.Repeat("a", 1<<20)), 1)
	require.NoError(t, err)
	_, err = Read(saved(t, strings.Repeat("a", 1<<20+1)), 1)
	require.ErrorContains(t, err, "file: larger than 1 MiB")
}

func TestAPipeWithNoWriterIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, syscall.Mkfifo(path, 0o600))
	_, err := ReadRegular(path, 1)
	require.ErrorContains(t, err, "pipe: not a regular file")
}
