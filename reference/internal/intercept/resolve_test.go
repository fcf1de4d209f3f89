package intercept

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
	"pgregory.net/rapid"
)

// ownCall pretends that the test is a tracee, so that the kernel can be asked
// the same question.
func ownCall(walking bool) *trapped {
	c := &trapped{Event: Event{Thread: Thread{os.Getpid(), os.Getpid()}}, tree: new(Tree), tracee: &tracee{process: stranger()}}
	c.tree.viewsDiffer.Store(walking)
	return c
}

func TestBothResolversAgreeWithTheKernel(t *testing.T) {
	r := newTrial(t, false)
	r.prepare(`mkdir -p a/b/a b; touch f a/f a/b/f "a/g (deleted)"; ln -s a/b down; ln -s .. a/up; ln -s ../../b a/b/down
		ln -s $PWD/a abs; ln -s / a/abs; ln -s loop loop; ln -s down/f link; ln -s ../link a/link; ln -s b/none dangling; ln -s f/ a/dangling`)
	dir, err := unix.Open(r.dir, pathOnly, 0)
	require.NoError(t, err)
	defer unix.Close(dir)
	parts := rapid.SampledFrom([]string{"a", "a", "b", "f", "g (deleted)", ".", "..", "", "down", "up", "abs", "loop", "link", "dangling", "none"})

	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			name := rapid.SampledFrom([]string{"", "./", r.dir + "/", ownLink(dir) + "/"}).Draw(t, "start") +
				strings.Join(rapid.SliceOfN(parts, 1, 4).Draw(t, "parts"), "/")
			name = cmp.Or(name, ".")
			how := rapid.SampledFrom([]lookup{follow, noFollow, dirIsRoot, dirIsRoot | noFollow}).Draw(t, "lookup")
			want, kernelErr := askKernel(dir, name, how)
			var answers []Path
			for _, walking := range []bool{false, true} {
				c := ownCall(walking)
				got := c.resolve(dir, name, how)
				require.Nil(t, c.settled)
				switch {
				case kernelErr == nil:
					require.Equal(t, Path{want, true}, got)
					require.Zero(t, c.doubt)
				case isMissing(kernelErr):
					// A file that is followed by a slash is there, though the call will fail.
					require.True(t, !got.Exists || identify(unix.AT_FDCWD, got.Name).kind == unix.S_IFREG, got)
				default:
					require.Equal(t, kernelErr, c.doubt)
				}
				answers = append(answers, got)
			}
			require.Equal(t, answers[0].Name, answers[1].Name)
		}
	})
}

func askKernel(dir int, name string, how lookup) (string, error) {
	open := unix.OpenHow{Flags: pathOnly}
	if how&noFollow != 0 {
		open.Flags |= unix.O_NOFOLLOW
	}
	if how&dirIsRoot != 0 {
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
	return os.Readlink(ownLink(fd))
}

// opened runs a script, and returns what each open for appending was taken to mean.
func (r *trial) opened(script string) (paths []Path) {
	status, output := r.shell(script)
	require.Zero(r, status, output)
	for _, op := range r.ops {
		if open, isOpen := op.(Open); isOpen && open.Access() == Append {
			paths = append(paths, open.Path)
		}
	}
	return paths
}

func TestPathsAreTheTraceesOwn(t *testing.T) {
	bothWays(t, func(r *trial) {
		r.prepare(`mkdir sub; touch sub/file sub/gone; ln -s sub/new dangling`)
		got := r.opened(`: >> dangling; cd sub; exec 5< file 6< gone; rm gone; : >> /proc/self/cwd/file; : >> /dev/fd/5
			: >> /proc/thread-self/fd/6; : >> /proc/self/comm; : >> /proc/thread-self/comm; echo | : >> /dev/stdin; : >> "$(printf 'caf\351')"`)
		assert.Equal(r, []Path{
			r.missing("sub/new"), r.existing("sub/file"), r.existing("sub/file"), r.existing("sub/gone"),
			{"/proc/self/comm", true}, {"/proc/self/comm", true}, {"/proc/self/fd/0", true}, r.missing("sub/caf\xe9"),
		}, got)
	})
}

func TestAnotherProcessKeepsItsNumber(t *testing.T) {
	c := ownCall(false)
	parent := os.Getppid()
	for _, name := range []string{"/proc/%d/status", "/proc/self/../%d/status", "/proc/%d/task/%[1]d/status"} {
		assert.Equal(t, Path{fmt.Sprintf("/proc/%d/status", parent), true}, c.resolve(unix.AT_FDCWD, fmt.Sprintf(name, parent), follow))
	}
}

func TestMountsAndRootsDisguiseNothing(t *testing.T) {
	if output, err := exec.Command("unshare", "-Urmpf", "--mount-proc", "true").CombinedOutput(); err != nil {
		t.Skipf("needs user namespaces: %v: %s", err, output)
	}
	bothWays(t, func(r *trial) {
		r.prepare(`mkdir -p "real dir" alias private jail/usr; touch "real dir/file" jail/inside; ln -s /inside jail/link
			for d in bin lib lib64; do ln -s usr/$d jail/$d; done`)
		got := r.opened(`unshare -Urmpf --mount-proc sh -ec '
			mount --bind "real dir" alias; : >> alias/file; : >> alias/new
			exec 5< alias/file; : >> /proc/self/fd/5; : >> /proc/self/comm
			mount -t tmpfs none private; : >> private/own
			mount --rbind /usr jail/usr; /usr/sbin/chroot jail /bin/sh -c ": >> /../link"'`)
		assert.Equal(r, []Path{
			r.existing("real dir/file"), r.missing("real dir/new"), r.existing("real dir/file"),
			{"/proc/self/comm", true}, r.missing("private/own"), r.existing("jail/inside"),
		}, got)
	})
}
