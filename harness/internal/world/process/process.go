// Package process runs a program with its output captured and bounded, through pipes or on a terminal.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/timescale"
)

var errOverflow = fmt.Errorf("it printed more than %d MiB and was killed", OutputLimit>>20)

// Process is a program that has been started.
type Process struct {
	cmd            *exec.Cmd
	stdout, stderr *capture
	ended          chan struct{}
	lifetime       context.Context
	kill           context.CancelCauseFunc
}

// Start runs argv with no input, in a session of its own. It is killed when ctx ends.
func Start(ctx context.Context, env []string, argv ...string) (*Process, error) {
	p := prepare(ctx, env, argv)
	stdout, err := p.pipe(&p.stdout)
	if err != nil {
		return nil, err
	}
	defer stdout.Close()
	stderr, err := p.pipe(&p.stderr)
	if err != nil {
		return nil, err
	}
	defer stderr.Close()
	p.cmd.Stdout, p.cmd.Stderr = stdout, stderr
	return p, p.start()
}

// Run is Start, then Wait.
func Run(ctx context.Context, env []string, argv ...string) (*Process, error) {
	p, err := Start(ctx, env, argv...)
	if err != nil {
		return nil, err
	}
	return p, p.Wait()
}

func prepare(ctx context.Context, env, argv []string) *Process {
	p := &Process{ended: make(chan struct{})}
	p.lifetime, p.kill = context.WithCancelCause(ctx)
	p.cmd = exec.CommandContext(p.lifetime, argv[0], argv[1:]...)
	p.cmd.Env = env
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return p
}

func (p *Process) pipe(into **capture) (*os.File, error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, err
	}
	var err error
	*into, err = newCapture(ends[0], io.Discard, func() { p.kill(errOverflow) })
	return os.NewFile(uintptr(ends[1]), "pipe"), err
}

func (p *Process) start() error {
	if err := p.cmd.Start(); err != nil {
		close(p.ended)
		return err
	}
	go func() {
		// With files for streams, the only error is the exit status, which ExitCode gives.
		_ = p.cmd.Wait()
		close(p.ended)
	}()
	return nil
}

// Wait returns when the program has ended. Whatever its exit code, the error is nil unless it had to be killed.
func (p *Process) Wait() error {
	<-p.ended
	cause := context.Cause(p.lifetime)
	if errors.Is(cause, context.DeadlineExceeded) {
		return timescale.Missed(errors.New("it was still running at the deadline"))
	}
	return cause
}

// Ended is closed when the program has ended.
func (p *Process) Ended() <-chan struct{} { return p.ended }

// Running reports whether the program has yet to end.
func (p *Process) Running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// PID is also the id of the program's process group and session.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// ExitCode is that of an ended program, as a shell gives it: 128 plus the number of a fatal signal.
func (p *Process) ExitCode() int {
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return p.cmd.ProcessState.ExitCode()
}

// Stdout is what the program has printed there so far; on a terminal, all that it has printed.
func (p *Process) Stdout() string { return p.stdout.String() }

// Stderr is what the program has printed there so far.
func (p *Process) Stderr() string { return p.stderr.String() }

// Output is Stdout followed by Stderr.
func (p *Process) Output() string { return p.Stdout() + p.Stderr() }
