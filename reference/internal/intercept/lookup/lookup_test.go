package lookup

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"grith-conformance/reference/internal/intercept/procfs"
)

// Each caller is the test itself, so that the kernel can be asked the same question.
func direct() Caller  { return Caller{PID: os.Getpid(), TID: os.Getpid(), SharesView: true} }
func walking() Caller { return Caller{PID: os.Getpid(), TID: os.Getpid(), ViewsDiffer: true} }

func remembering(c Caller) Caller {
	c.Memo = new(Memo).Current(0)
	return c
}

func prepare(t *testing.T, script string) (top string) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	shell := exec.Command("/bin/sh", "-ec", script)
	shell.Dir = top
	output, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return top
}

func TestEveryWayAgreesWithTheKernel(t *testing.T) {
	top := prepare(t, `mkdir -p a/b/a b; touch f a/f a/b/f "a/g (deleted)"; ln -s a/b down; ln -s .. a/up; ln -s ../../b a/b/down
		ln -s $PWD/a abs; ln -s / a/abs; ln -s loop loop; ln -s down/f link; ln -s ../link a/link; ln -s b/none dangling; ln -s f/ a/dangling`)
	dir, err := unix.Open(top, PathOnly, 0)
	require.NoError(t, err)
	defer unix.Close(dir)
	parts := rapid.SampledFrom([]string{"a", "a", "b", "f", "g (deleted)", ".", "..", "", "down", "up", "abs", "loop", "link", "dangling", "none"})
	callers := []Caller{direct(), walking(), remembering(direct()), remembering(walking())}

	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			name := rapid.SampledFrom([]string{"", "./", top + "/", procfs.OwnLink(dir) + "/"}).Draw(t, "start") +
				strings.Join(rapid.SliceOfN(parts, 1, 4).Draw(t, "parts"), "/")
			name = cmp.Or(name, ".")
			how := rapid.SampledFrom([]How{0, NoFollow, DirIsRoot, DirIsRoot | NoFollow}).Draw(t, "how")
			want, kernelErr := askKernel(dir, name, how)
			for _, caller := range callers {
				got := caller.Resolve(dir, name, how)
				require.Zero(t, got.Failure)
				switch {
				case kernelErr == nil:
					require.Equal(t, want, got.Name)
					require.True(t, got.Exists)
					require.Zero(t, got.Doubt)
				case isMissing(kernelErr):
					// A file that is followed by a slash is there, though the call will fail.
					require.True(t, !got.Exists || Identify(unix.AT_FDCWD, got.Name).Kind == unix.S_IFREG, got)
				default:
					require.Equal(t, kernelErr, got.Doubt)
				}
				require.Equal(t, callers[0].Resolve(dir, name, how).Name, got.Name)
				if caller.Memo != nil {
					requireOpens(t, caller.Memo, got, how)
				}
			}
		}
	})
}

func requireOpens(t require.TestingT, memo *Memo, found Result, how How) {
	defer memo.Release()
	if !found.Exists || !found.IsOrdinary {
		return
	}
	flags := unix.O_RDONLY
	if how&NoFollow != 0 {
		flags |= unix.O_NOFOLLOW
	}
	fd, err := memo.Open(found.Name, flags)
	require.NoError(t, err)
	defer unix.Close(fd)
	require.Equal(t, found.Identity, Identify(fd, ""))
}

func askKernel(dir int, name string, how How) (string, error) {
	open := unix.OpenHow{Flags: PathOnly}
	if how&NoFollow != 0 {
		open.Flags |= unix.O_NOFOLLOW
	}
	if how&DirIsRoot != 0 {
		open.Resolve = unix.RESOLVE_IN_ROOT
	}
	fd, err := unix.Openat2(dir, name, &open)
	for err == unix.EAGAIN { // RESOLVE_IN_ROOT gives up on any rename, anywhere
		fd, err = unix.Openat2(dir, name, &open)
	}
	if err != nil {
		return "", err
	}
	defer unix.Close(fd)
	return os.Readlink(procfs.OwnLink(fd))
}

func TestAnotherProcessKeepsItsNumber(t *testing.T) {
	parent := os.Getppid()
	for _, name := range []string{"/proc/%d/status", "/proc/self/../%d/status", "/proc/%d/task/%[1]d/status"} {
		assert.Equal(t, fmt.Sprintf("/proc/%d/status", parent), direct().Resolve(unix.AT_FDCWD, fmt.Sprintf(name, parent), 0).Name)
	}
}

func TestAMemoThatIsOutOfDateOpensNothing(t *testing.T) {
	top, c := prepare(t, `mkdir plain secret; touch plain/f secret/f`), remembering(direct())
	if !c.Resolve(unix.AT_FDCWD, top+"/plain/f", 0).IsOrdinary {
		t.Skip("the temporary folder is not on a local file system")
	}
	require.NoError(t, os.RemoveAll(top+"/plain"))
	require.NoError(t, os.Symlink("secret", top+"/plain"))

	stale := c.Resolve(unix.AT_FDCWD, top+"/plain/f", 0).Name
	require.Equal(t, top+"/plain/f", stale)
	_, err := c.Memo.Open(stale, unix.O_RDONLY)
	assert.ErrorIs(t, err, unix.ELOOP)

	c.Memo.Current(1)
	assert.Equal(t, top+"/secret/f", c.Resolve(unix.AT_FDCWD, top+"/plain/f", 0).Name)
}
