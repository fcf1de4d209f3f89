package intercept

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func init() { programs["play generated calls"] = playGenerated }

// A generator makes file calls in its working directory, and changes nothing outside.
type generator struct {
	*rand.Rand
	top  string
	open []int
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

// some picks each flag with a chance of one in n.
func (g *generator) some(n int, flags ...int) (picked int) {
	for _, flag := range flags {
		if g.IntN(n) == 0 {
			picked |= flag
		}
	}
	return picked
}

func (g *generator) fd() int { return pick(g, append(g.open, 999)...) }

func (g *generator) dir() int { return pick(g, unix.AT_FDCWD, unix.AT_FDCWD, unix.AT_FDCWD, g.fd()) }

func (g *generator) path() string {
	part := func() string { return pick(g, "a", "b", "c", "d", "É", ".") }
	start := pick(g, "", "", "", "", "", "", g.top+"/", "/proc/self/cwd/", fmt.Sprintf("/proc/self/fd/%d/", g.fd()))
	return start + pick(g, part(), part(), part(), part(), part()+"/"+part(), part()+"/"+part(), part()+"/")
}

// oddPath may lead out of the folder, so it is only for reading.
func (g *generator) oddPath() string {
	return pick(g, "", g.path()+"/..", "../top/"+g.path(), g.path()+"//", strings.Repeat("x", 256), "/dev/null", "/dev/tty",
		"/proc/self/stat", fmt.Sprint("/dev/fd/", g.fd()))
}

func (g *generator) flags() int {
	// The last one keeps a FIFO from blocking.
	return pick(g, 0, 0, 0, unix.O_WRONLY|unix.O_CREAT, unix.O_RDWR) | g.some(4, unix.O_CLOEXEC, unix.O_NOFOLLOW) |
		g.some(12, unix.O_CREAT, unix.O_EXCL, unix.O_TRUNC, unix.O_APPEND, unix.O_DIRECTORY, unix.O_PATH, unix.O_TMPFILE, unix.O_NOATIME, 1<<29) |
		unix.O_NONBLOCK
}

func describe(fd int, err error) string {
	if err != nil {
		return err.Error()
	}
	var file unix.Stat_t
	status, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	closing, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	return fmt.Sprintf("fd %d, flags %#o %d, mode %#o", fd, status, closing, func() uint32 { _ = unix.Fstat(fd, &file); return file.Mode }())
}

func (g *generator) keep(fd int, err error) string {
	if err == nil {
		g.open = append(g.open, fd)
	}
	return describe(fd, err)
}

func (g *generator) calls() map[string]func() any {
	return map[string]func() any{
		"openat": func() any { return g.keep(unix.Openat(g.dir(), g.path(), g.flags(), 0o777)) },
		"openat2": func() any {
			resolve := g.some(4, unix.RESOLVE_BENEATH, unix.RESOLVE_NO_SYMLINKS, unix.RESOLVE_NO_MAGICLINKS, unix.RESOLVE_NO_XDEV, unix.RESOLVE_IN_ROOT)
			return g.keep(unix.Openat2(g.dir(), g.path(), &unix.OpenHow{Flags: uint64(g.flags()), Resolve: uint64(resolve)}))
		},
		"read": func() any {
			dir, name, flags := g.dir(), pick(g, g.path(), g.oddPath()), g.some(4, unix.O_NOFOLLOW, unix.O_DIRECTORY, unix.O_NOCTTY)
			var file unix.Stat_t
			if unix.Fstatat(dir, name, &file, 0) == nil && file.Mode&unix.S_IFMT == unix.S_IFIFO {
				flags |= unix.O_NONBLOCK
			}
			fd, err := unix.Openat(dir, name, flags, 0)
			defer unix.Close(fd)
			return describe(fd, err)
		},
		"list": func() any {
			buffer := make([]byte, pick(g, 8, 4096))
			size, err := unix.Getdents(g.fd(), buffer)
			_, _, names := unix.ParseDirent(buffer[:max(size, 0)], -1, nil)
			slices.Sort(names)
			return fmt.Sprint(names, err)
		},
		"close": func() any {
			for len(g.open) > 4 {
				unix.Close(g.open[0])
				g.open = g.open[1:]
			}
			return nil
		},
		"dup":   func() any { return g.keep(unix.FcntlInt(uintptr(g.fd()), unix.F_DUPFD, g.IntN(30))) },
		"write": func() any { return fmt.Sprint(unix.Pwrite(g.fd(), []byte("text"), 0)) },
		"umask": func() any { return unix.Umask(g.IntN(0o100)) },
		"chdir": func() any { return unix.Chdir(pick(g, g.top, g.top, g.path())) },
		"mkdir": func() any { return unix.Mkdirat(g.dir(), g.path(), 0o777) },
		"mknod": func() any {
			return unix.Mknodat(g.dir(), g.path(), pick[uint32](g, unix.S_IFIFO, unix.S_IFREG, unix.S_IFREG)|0o666, 0)
		},
		"unlink": func() any { return unix.Unlinkat(g.dir(), g.path(), 0) },
		"rmdir":  func() any { return unix.Unlinkat(g.dir(), g.path(), unix.AT_REMOVEDIR) },
		"rename": func() any { return unix.Renameat2(g.dir(), g.path(), g.dir(), g.path(), uint(g.IntN(3))) },
		"link": func() any {
			return unix.Linkat(g.dir(), g.path(), g.dir(), g.path(), g.some(2, unix.AT_SYMLINK_FOLLOW))
		},
		"symlink":   func() any { return unix.Symlinkat(g.path(), g.dir(), g.path()) },
		"chmod":     func() any { return unix.Fchmodat(g.dir(), g.path(), uint32(0o700|g.IntN(0o100)), 0) },
		"fchmod":    func() any { return unix.Fchmod(g.fd(), uint32(0o700|g.IntN(0o100))) },
		"truncate":  func() any { return unix.Truncate(g.path(), g.Int64N(100)) },
		"ftruncate": func() any { return unix.Ftruncate(g.fd(), g.Int64N(100)) },
	}
}

// playGenerated prints the result of each call, and then the tree that is left.
func playGenerated() error {
	seed, _ := strconv.ParseUint(os.Getenv("SEED"), 10, 64)
	top, _ := filepath.Abs("top")
	if err := os.Mkdir(top, 0o755); err != nil {
		return err
	}
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), top: top}
	calls := g.calls()
	names := append(slices.Sorted(maps.Keys(calls)), "openat", "openat", "read", "read", "read", "unlink")
	fmt.Println(unix.Chdir(top))
	for range 500 {
		name := pick(g, names...)
		fmt.Println(name, calls[name]())
	}
	return fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
		var file unix.Stat_t
		_ = unix.Lstat(top+"/"+name, &file)
		target, _ := os.Readlink(top + "/" + name)
		if file.Mode&unix.S_IFMT != unix.S_IFREG {
			file.Size = 0
		}
		fmt.Printf("%s %#o %d %d %s\n", name, file.Mode, file.Nlink, file.Size, strings.Replace(target, top, "TOP", 1))
		return err
	})
}

// isOtherError allows for a stated limit. A path that the supervisor cannot follow fails the call at once, where the
// kernel might first have found fault with the flags, or with the call's other path.
func isOtherError(want, got string) bool {
	call, result, _ := strings.Cut(want, " ")
	return (got == call+" "+unix.EBADF.Error() || got == call+" "+unix.ELOOP.Error()) &&
		(slices.Contains([]string{unix.EINVAL.Error(), unix.EXDEV.Error(), unix.EISDIR.Error()}, result) ||
			result != "<nil>" && (call == "rename" || call == "link"))
}

// SEEDS=1000 go test -run Generated tries more.
func TestGeneratedCallsEndAsTheyDoUnsupervised(t *testing.T) { compareGenerated(t, nil) }

// The listener serves such a caller only if the test is not run by root.
func TestGeneratedCallsEndAlikeInNamespaces(t *testing.T) {
	needNamespaces(t)
	compareGenerated(t, []string{"/usr/bin/unshare", "-Urm"})
}

func compareGenerated(t *testing.T, wrapper []string) {
	seeds, _ := strconv.Atoi(os.Getenv("SEEDS"))
	for seed := range max(seeds, 6) {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			command := programCommand(t, "play generated calls")
			command.Args = append(slices.Clone(wrapper), command.Path)
			command.Path, command.Env = command.Args[0], append(command.Env, "SEED="+strconv.Itoa(seed))
			bare := exec.Command(command.Path, command.Args[1:]...)
			bare.Dir, bare.Env = newTrial(t, false).dir, command.Env
			want, err := bare.CombinedOutput()
			require.NoError(t, err, "%s", want)
			bothWays(t, func(r *trial) {
				_, got := r.run(command)
				wanted, lines := strings.Split(string(want), "\n"), strings.Split(got, "\n")
				for i := range min(len(wanted), len(lines)) {
					if isOtherError(wanted[i], lines[i]) {
						lines[i] = wanted[i]
					}
				}
				require.Equal(r, wanted, lines)
			})
		})
	}
}
