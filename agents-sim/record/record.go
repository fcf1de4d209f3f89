package record

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// Record runs a command, with this process's streams, and writes what it did as a trace. The command's own failure is
// returned apart, as the trace is good all the same.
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
	cmd := exec.Command(strace, append([]string{
		"-f", "-q", "-y", "-ttt", "-s", fmt.Sprint(4 * MaxArgument), "-e", "signal=none", "-e", "trace=" + tracedCalls, "-o", pipe, "--",
	}, argv...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	imported := make(chan error)
	go func() {
		err := Import(reader, output, options)
		_, _ = io.Copy(io.Discard, reader) // The command goes on even if its trace cannot be written.
		imported <- err
	}()
	_ = cmd.Wait() // strace exits as the command did.
	writer.Close()
	return cmd.ProcessState.ExitCode(), <-imported
}
