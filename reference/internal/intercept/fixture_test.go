package intercept

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// programs are the tracees that the test binary can play, by name.
var programs = map[string]func() error{}

func init() {
	// Keeps the first thread for main, so a program can tell it from the others.
	runtime.LockOSThread()
}

func TestMain(m *testing.M) {
	if program := programs[os.Getenv("TRACEE")]; program != nil {
		if err := program(); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		os.Exit(0)
	}
	os.Exit(m.Run())
}

// A trial is one supervised run in a directory of its own.
type trial struct {
	testing.TB
	dir        string
	ptraceOnly bool
	decide     func(*Event) Verdict // nil allows everything
	handler    Handler              // the trial itself, unless replaced
	tree       *Tree

	mu     sync.Mutex
	ops    []Op
	exited []int
}

func newTrial(t testing.TB, ptraceOnly bool) *trial {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	r := &trial{TB: t, dir: dir, ptraceOnly: ptraceOnly}
	r.handler = r
	return r
}

// bothWays runs a test with the listener, where there is one, and without.
func bothWays(t *testing.T, test func(*trial)) {
	t.Run("default", func(t *testing.T) { test(newTrial(t, false)) })
	t.Run("ptrace", func(t *testing.T) { test(newTrial(t, true)) })
}

func (r *trial) Decide(event *Event) Verdict {
	r.mu.Lock()
	r.ops = append(r.ops, event.Op)
	r.mu.Unlock()
	if r.decide == nil {
		return Allow()
	}
	return r.decide(event)
}

func (r *trial) Exited(pid int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.exited = append(r.exited, pid)
}

func (r *trial) at(name string) string { return filepath.Join(r.dir, name) }

func (r *trial) existing(name string) Path { return Path{Name: r.at(name), Exists: true} }

func (r *trial) missing(name string) Path { return Path{Name: r.at(name)} }

func (r *trial) opens(event *Event, name string) bool {
	open, isOpen := event.Op.(Open)
	return isOpen && open.Path.Name == r.at(name)
}

// prepare runs a script unsupervised.
func (r *trial) prepare(script string) {
	shell := exec.Command("/bin/sh", "-ec", script)
	shell.Dir = r.dir
	output, err := shell.CombinedOutput()
	require.NoError(r, err, "%s", output)
}

func (r *trial) shell(script string) (syscall.WaitStatus, string) {
	return r.run(Command{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Env: []string{"PATH=/usr/bin:/bin", "LC_ALL=C"}})
}

// play runs one of programs, which must succeed.
func (r *trial) play(name string) string {
	status, output := r.run(programCommand(r, name))
	require.Zero(r, status, output)
	return output
}

func programCommand(t testing.TB, name string) Command {
	require.Contains(t, programs, name)
	self, err := os.Executable()
	require.NoError(t, err)
	return Command{Path: self, Args: []string{name}, Env: []string{"TRACEE=" + name}}
}

func (r *trial) run(command Command) (syscall.WaitStatus, string) {
	output, err := os.Create(filepath.Join(r.TempDir(), "output"))
	require.NoError(r, err)
	defer output.Close()
	command.Dir, command.PtraceOnly, command.Files = r.dir, r.ptraceOnly, []*os.File{os.Stdin, output, output}
	r.tree, err = Start(command)
	require.NoError(r, err)
	status, err := r.tree.Run(r.handler)
	require.NoError(r, err)
	text, err := os.ReadFile(output.Name())
	require.NoError(r, err)
	return status, string(text)
}
