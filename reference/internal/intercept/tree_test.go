package intercept

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/trap"
)

func TestEveryRowHasADecoderAndEveryDecoderARow(t *testing.T) {
	byName := decoders()
	for _, row := range trap.Table {
		assert.NotNil(t, byName[row.Name], row.Name)
	}
	assert.Len(t, byName, len(trap.Table))
}

func TestTheListenerIsUsedUnlessPtraceIsForced(t *testing.T) {
	bothWays(t, func(r *trial) {
		_, output := r.shell("ls -l /proc/$$/fd")
		assert.Equal(r, !r.ptraceOnly && canNotify(), r.tree.listener != nil)
		assert.Contains(r, output, "/output")
		assert.NotContains(r, output, "seccomp", "the tracee must not keep the listener")
	})
}

func TestVerdicts(t *testing.T) {
	bothWays(t, func(r *trial) {
		r.prepare("for f in allowed denied failed fatal; do echo in $f > $f; done")
		r.decide = func(event *Event) Verdict {
			for name, verdict := range map[string]Verdict{"denied": Deny(), "failed": Fail(unix.ENOSPC), "fatal": Kill()} {
				if r.opens(event, name) {
					return verdict
				}
			}
			if _, isMkdir := event.Op.(Mkdir); isMkdir {
				return Return(0)
			}
			return Allow()
		}
		status, output := r.shell("cat denied failed allowed; { cat fatal; } 2>/dev/null; echo $?; mkdir d && exit 7")
		assert.Equal(r, "cat: denied: Operation not permitted\ncat: failed: No space left on device\nin allowed\n137\n", output)
		assert.Equal(r, 7, status.ExitStatus())
		assert.NoDirExists(r, r.at("d"))
		assert.Contains(r, r.exited, r.tree.PID())
	})
}

func TestRunOutlivesTheRoot(t *testing.T) {
	bothWays(t, func(r *trial) {
		status, _ := r.shell("(while kill -0 $$; do :; done 2>/dev/null; echo > late) & exit 3")
		assert.Equal(r, 3, status.ExitStatus())
		assert.Contains(r, r.ops, Open{r.missing("late"), unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC})
	})
}

func TestKillEndsATreeThatKeepsForking(t *testing.T) {
	bothWays(t, func(r *trial) {
		r.decide = func(event *Event) Verdict {
			if r.opens(event, "20") {
				r.tree.Kill()
			}
			return Allow()
		}
		status, _ := r.shell("i=0; while :; do i=$((i+1)); (echo > $i; sleep 1000) & done")
		assert.Equal(r, unix.SIGKILL, status.Signal())
		assert.Empty(r, r.tree.Processes())
	})
}

func TestKillBeforeRunMeansNothingRuns(t *testing.T) {
	r := newTrial(t, false)
	tree, err := Start(Command{Path: "/bin/sh", Args: []string{"sh", "-c", "echo > ran"}, Dir: r.dir})
	require.NoError(t, err)
	tree.Kill()
	status, err := tree.Run(r)
	require.NoError(t, err)
	assert.Equal(t, unix.SIGKILL, status.Signal())
	assert.Empty(t, r.ops)
}

func TestStartReportsAMissingProgram(t *testing.T) {
	_, err := Start(Command{Path: "/no/such/program"})
	assert.ErrorIs(t, err, unix.ENOENT)
}

func TestAScriptsInterpreterIsJudgedToo(t *testing.T) {
	bothWays(t, func(r *trial) {
		r.prepare(`cp /bin/cat interpreter; printf '#!%s\ntext' $PWD/interpreter > script; chmod +x script; ln -s script link`)
		r.decide = func(event *Event) Verdict {
			if exec, isExec := event.Op.(Exec); isExec && exec.Loaded {
				return Deny()
			}
			return Allow()
		}
		_, output := r.shell(`./interpreter /dev/null && { ./link "a b"; } 2>/dev/null; echo $?`)
		assert.Equal(r, "137\n", output)
		assert.Contains(r, r.ops, Exec{Path: r.existing("script"), Typed: r.at("link"), Args: []string{"./link", "a b"}})
		assert.Contains(r, r.ops, Exec{r.existing("interpreter"), r.at("interpreter"), []string{r.at("interpreter"), "./link", "a b"}, true})
	})
}

func init() {
	programs["exec from a second thread"] = func() error {
		failed := make(chan error)
		go func() { failed <- syscall.Exec("/bin/sh", []string{"sh", "-c", "echo > after; echo replaced"}, nil) }()
		return <-failed
	}
	programs["200 threads"] = func() error {
		var born, done sync.WaitGroup
		errs := make([]error, 200)
		born.Add(len(errs))
		for i := range errs {
			done.Go(func() {
				runtime.LockOSThread()
				born.Done()
				born.Wait()
				errs[i] = os.Mkdir(strconv.Itoa(i), 0o700)
			})
		}
		done.Wait()
		return errors.Join(errs...)
	}
	programs["race the flags of clone3"] = raceClone3
	programs["hide from tracers"] = func() error {
		return errors.Join(unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0), os.Mkdir("seen", 0o700))
	}
}

// raceClone3 forks while another thread flips the flag that would leave the child untraced.
func raceClone3() error {
	args := &struct {
		flags atomic.Uint64
		rest  [7]uint64
	}{rest: [7]uint64{3: uint64(unix.SIGCHLD)}}
	runtime.GOMAXPROCS(2) // a loop of raw syscalls never yields, so on one core the flag would stay as it is
	go func() {
		for {
			args.flags.Store(args.flags.Load() ^ unix.CLONE_UNTRACED)
		}
	}()
	for born := 0; born < 100; {
		pid, _, errno := syscall.RawSyscall(unix.SYS_CLONE3, uintptr(unsafe.Pointer(args)), unsafe.Sizeof(*args), 0)
		switch {
		case errno == unix.EPERM:
		case errno != 0:
			return errno
		case pid != 0:
			var status unix.WaitStatus
			if _, err := unix.Wait4(int(pid), &status, 0, nil); err != nil || status != 0 {
				return fmt.Errorf("a child was not traced: %v, %w", status, err)
			}
			born++
		default:
			// A forked Go program has no runtime, so it keeps to raw syscalls.
			// With no tracer, a trapped one fails.
			_, _, errno := syscall.RawSyscall(unix.SYS_PRCTL, unix.PR_SET_DUMPABLE, 1, 0)
			_, _, _ = syscall.RawSyscall(unix.SYS_EXIT_GROUP, uintptr(errno), 0, 0)
		}
	}
	return nil
}

func TestNoChildWinsTheRaceToBeUntraced(t *testing.T) {
	status, output := newTrial(t, false).run(programCommand(t, "race the flags of clone3"))
	if output == unix.ENOSYS.Error()+"\n" {
		t.Skip("a filter above us forbids clone3")
	}
	assert.Zero(t, status, output)
}

func TestExecFromASecondThread(t *testing.T) {
	bothWays(t, func(r *trial) {
		assert.Equal(r, "replaced\n", r.play("exec from a second thread"))
		assert.Contains(r, r.ops, Open{r.missing("after"), unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC})
		assert.Equal(r, []int{r.tree.PID()}, r.exited)
	})
}

func TestEveryOneOf200ThreadsIsJudged(t *testing.T) {
	bothWays(t, func(r *trial) {
		r.play("200 threads")
		for i := range 200 {
			require.Contains(r, r.ops, Mkdir{r.missing(strconv.Itoa(i))})
		}
	})
}

func TestAProcessCannotHideItsMemory(t *testing.T) {
	r := newTrial(t, false)
	r.play("hide from tracers")
	assert.Contains(t, r.ops, Mkdir{r.missing("seen")})
}

func TestAttachTakesDescendantsAndDetachLetsThemGo(t *testing.T) {
	r := newTrial(t, true)
	r.prepare("echo content > file; mkfifo ready")
	shell := exec.Command("/bin/sh", "-c", "(echo > ready; read go; cat file; cat last; cat file) > out 2>&1; :")
	shell.Dir, shell.Env = r.dir, []string{"PATH=/usr/bin:/bin"}
	input, err := shell.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, shell.Start())
	_, err = os.ReadFile(r.at("ready"))
	require.NoError(t, err)

	r.decide = func(event *Event) Verdict {
		switch {
		case r.opens(event, "last"):
			return holdUntilWithdrawn(r.tree.Detach)
		case r.opens(event, "file"):
			return Deny()
		}
		return Allow()
	}
	r.tree, err = Attach(shell.Process.Pid)
	require.NoError(t, err)
	fmt.Fprintln(input)
	_, err = r.tree.Run(r)
	require.NoError(t, err)
	require.NoError(t, shell.Wait())
	output, err := os.ReadFile(r.at("out"))
	require.NoError(t, err)
	assert.Equal(t, "cat: file: Operation not permitted\ncat: last: Operation not permitted\ncontent\n", string(output))
}

func init() {
	programs["first thread leaves"] = func() error {
		go func() {
			for !(Thread{TID: os.Getpid()}).isZombie() {
				runtime.Gosched()
			}
			_, _ = os.ReadFile("last")
			_, _ = fmt.Scanln()
			os.Exit(0)
		}()
		_, _ = fmt.Scanln()
		_, _, errno := unix.Syscall(unix.SYS_EXIT, 0, 0, 0)
		return errno
	}
}

func TestDetachLeavesAProcessWhoseFirstThreadHasEnded(t *testing.T) {
	r := newTrial(t, true)
	command := programCommand(t, "first thread leaves")
	program := exec.Command(command.Path)
	program.Dir, program.Env = r.dir, command.Env
	input, err := program.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, program.Start())
	r.decide = func(event *Event) Verdict {
		if r.opens(event, "last") {
			return holdUntilWithdrawn(r.tree.Detach)
		}
		return Allow()
	}
	r.tree, err = Attach(program.Process.Pid)
	require.NoError(t, err)
	fmt.Fprintln(input)
	_, err = r.tree.Run(r)
	require.NoError(t, err)
	fmt.Fprintln(input)
	assert.NoError(t, program.Wait())
}

func TestAttachReportsAMissingProcess(t *testing.T) {
	_, err := Attach(1 << 30)
	assert.ErrorIs(t, err, unix.ESRCH)
}
