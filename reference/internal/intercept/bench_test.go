package intercept

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func init() {
	programs["open repeatedly"] = func() error {
		for range rounds() {
			fd, err := unix.Open(os.Getenv("FILE"), unix.O_RDONLY, 0)
			if err != nil {
				return err
			}
			unix.Close(fd)
		}
		return nil
	}
	programs["race the path"] = func() error {
		var name atomic.Uint32 // "a" or "b", with its NUL
		name.Store('a')
		return race(unsafe.Pointer(&name), func() { name.Store(name.Load() ^ 'a' ^ 'b') })
	}
	programs["race a symlink"] = func() error {
		return race(unsafe.Pointer(&[]byte("c\x00")[0]), func() {
			_ = unix.Renameat2(unix.AT_FDCWD, "c", unix.AT_FDCWD, "d", unix.RENAME_EXCHANGE)
		})
	}
}

func rounds() int {
	n, _ := strconv.Atoi(os.Getenv("ROUNDS"))
	return n
}

// race opens name while another thread flips its meaning, and prints how often
// it got the one file that is not empty.
func race(name unsafe.Pointer, flip func()) error {
	go func() {
		runtime.LockOSThread()
		for {
			flip()
		}
	}()
	wins, cwd := 0, unix.AT_FDCWD
	for range rounds() {
		if fd, _, errno := unix.Syscall(unix.SYS_OPENAT, uintptr(cwd), uintptr(name), unix.O_RDONLY); errno == 0 {
			n, _ := unix.Read(int(fd), make([]byte, 1))
			wins += n
			unix.Close(int(fd))
		}
	}
	fmt.Print(wins)
	return nil
}

// forbid refuses to open one file, and keeps no record.
type forbid string

func (name forbid) Decide(event *Event) Verdict {
	if open, isOpen := event.Op.(Open); isOpen && open.Path.Name == string(name) {
		return Deny()
	}
	return Allow()
}

func (forbid) Exited(int) {}

// benchmarkBothWays has a program make b.N rounds, and hands its output to report.
func benchmarkBothWays(b *testing.B, program, file string, report func(*testing.B, string)) {
	for _, way := range []string{"default", "ptrace"} {
		b.Run(way, func(b *testing.B) {
			r := newTrial(b, way == "ptrace")
			r.prepare("touch a; echo secret > b; ln -s a c; ln -s b d")
			r.handler = forbid(r.at("b"))
			command := programCommand(b, program)
			command.Env = append(command.Env, "ROUNDS="+strconv.Itoa(b.N), "FILE="+os.Expand(file, func(string) string { return r.dir }))
			b.ResetTimer()
			status, output := r.run(command)
			require.Zero(b, status, output)
			report(b, output)
		})
	}
}

func BenchmarkOpen(b *testing.B) {
	for name, file := range map[string]string{"absolute": "$dir/a", "relative": "a", "symlink": "$dir/c"} {
		b.Run(name, func(b *testing.B) {
			benchmarkBothWays(b, "open repeatedly", file, func(b *testing.B, _ string) { b.ReportAllocs() })
		})
	}
}

// BenchmarkRace measures a known limit: how often a tracee that changes a path
// between the check and the use opens a file that it is refused.
func BenchmarkRace(b *testing.B) {
	for name, program := range map[string]string{"memory": "race the path", "symlink": "race a symlink"} {
		b.Run(name, func(b *testing.B) {
			benchmarkBothWays(b, program, "", func(b *testing.B, output string) {
				wins, err := strconv.Atoi(output)
				require.NoError(b, err)
				b.ReportMetric(100*float64(wins)/float64(b.N), "%won")
			})
		})
	}
}
