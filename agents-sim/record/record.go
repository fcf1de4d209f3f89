package record

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Record runs a command, with this process's streams, and writes what it did as a trace. The command's own failure is
// returned apart, as the trace is good all the same. A signal that would end this process ends only the command.
func Record(argv []string, output io.Writer, options Options) (exitCode int, err error) {
	strace, err := exec.LookPath("strace")
	if err != nil {
		return 0, errors.New("recording needs strace on PATH")
	}
	if _, err := exec.LookPath(argv[0]); err != nil {
		return 0, err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer reader.Close()
	defer writer.Close()
	// strace opens the pipe by name, so the command inherits nothing of it and the raw text never reaches a disk.
	pipe := fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), writer.Fd())
	// With -D the command is this process's own child, so its signals and its exit status need no go-between.
	cmd := exec.Command(strace, append([]string{
		"-D", "-f", "-q", "-y", "-ttt", "-s", fmt.Sprint(4 * MaxArgument), "-e", "signal=none", "-e", "trace=" + tracedCalls, "-o", pipe, "--",
	}, argv...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	signals, stop := CatchEndingSignals()
	defer stop()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	imported := make(chan error)
	go func() {
		err := Import(untilDeadline{reader}, output, options)
		_, _ = io.Copy(io.Discard, reader) // The command goes on even if its trace cannot be written.
		imported <- err
	}()
	signalled := passSignalsOn(cmd, signals)
	writer.Close()
	// strace follows whatever the command has left running. Whoever sent a signal does not want to wait for that.
	for {
		if signalled {
			_ = reader.SetReadDeadline(time.Now().Add(lastWords)) // A pipe takes one.
		}
		select {
		case <-signals:
			signalled = true
		case err := <-imported:
			return shellStatus(cmd.ProcessState), err
		}
	}
}

// lastWords is how long strace may go on after a signal has ended the command.
const lastWords = 2 * time.Second

// CatchEndingSignals catches those by which a person ends a program. One that is ignored, as under nohup, stays so.
func CatchEndingSignals() (signals <-chan os.Signal, stop func()) {
	caught := make(chan os.Signal, 4)
	for _, each := range []os.Signal{unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGHUP} {
		if !signal.Ignored(each) {
			signal.Notify(caught, each)
		}
	}
	return caught, func() { signal.Stop(caught) }
}

// passSignalsOn returns when the command has ended, and tells whether any signal came.
func passSignalsOn(cmd *exec.Cmd, signals <-chan os.Signal) (signalled bool) {
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case <-ended:
			return signalled
		case received := <-signals:
			signalled = true
			// The terminal has sent its keys' signals to the command too, and an agent takes a second Ctrl-C to mean "quit".
			if fromKey := received == unix.SIGINT || received == unix.SIGQUIT; !fromKey || !inForeground() {
				_ = cmd.Process.Signal(received) // It fails only if the command has just ended.
			}
		}
	}
}

func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetUint32(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && int(group) == unix.Getpgrp()
}

func shellStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// untilDeadline takes a read's deadline for the end of the input.
type untilDeadline struct{ io.Reader }

func (u untilDeadline) Read(into []byte) (int, error) {
	size, err := u.Reader.Read(into)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = io.EOF
	}
	return size, err
}
