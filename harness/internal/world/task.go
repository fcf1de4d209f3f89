package world

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/timescale"
)

// The names under which the harness re-executes itself, and the descriptors that it passes on.
const (
	initName = "grith-world-init"
	taskName = "grith-world-task"

	inputFD   = 3
	outputFD  = 4
	serviceFD = 5
)

// Task is a function that runs inside a world. Its input and output cross as JSON.
type Task[In, Out any] struct {
	Name string
	Func func(*Inside, In) (Out, error)
}

// Runnable is any Task.
type Runnable interface {
	name() string
	serve(*Inside, io.Reader, io.Writer) error
}

type reply[Out any] struct {
	Output Out
	Error  string
}

// Main takes over when this process is part of a world, and otherwise returns at once. Call it first in main (and in
// TestMain), with every task that the program runs.
func Main(tasks ...Runnable) {
	if os.Args[0] != initName && os.Args[0] != taskName {
		return
	}
	// The files that the harness was started with are the host's. Go also lets a descriptor slip while it starts another
	// world. The call is missing only from kernels that are too old for a world.
	_ = unix.CloseRange(serviceFD+1, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
	var err error
	if os.Args[0] == initName {
		err = runInit(os.Args[1])
	} else {
		err = runTask(os.Args[1], tasks)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Run makes a world, runs the task in it and ends the world. Cancelling ctx ends it at once.
func (t Task[In, Out]) Run(ctx context.Context, options Options, input In) (Out, error) {
	var answer reply[Out]
	request, err := json.Marshal(input)
	if err != nil {
		return answer.Output, err
	}
	output, err := enter(ctx, plan{Options: options, Task: t.Name, Port: Port, Path: os.Getenv("PATH")}, request)
	if err != nil {
		return answer.Output, err
	}
	if err := json.Unmarshal(output, &answer); err != nil {
		return answer.Output, fmt.Errorf("reading the world's answer: %w", err)
	}
	if answer.Error != "" {
		return answer.Output, errors.New(answer.Error)
	}
	return answer.Output, nil
}

func (t Task[In, Out]) name() string { return t.Name }

func (t Task[In, Out]) serve(inside *Inside, request io.Reader, response io.Writer) error {
	var input In
	if err := json.NewDecoder(request).Decode(&input); err != nil {
		return fmt.Errorf("reading the task: %w", err)
	}
	output, err := t.Func(inside, input)
	answer := reply[Out]{Output: output}
	if err != nil {
		answer.Error = timescale.Explain(err)
	}
	return json.NewEncoder(response).Encode(answer)
}

func runTask(encodedPlan string, tasks []Runnable) error {
	var p plan
	if err := json.Unmarshal([]byte(encodedPlan), &p); err != nil {
		return err
	}
	for _, fd := range []int{inputFD, outputFD, serviceFD} {
		syscall.CloseOnExec(fd)
	}
	for _, task := range tasks {
		if task.name() == p.Task {
			inside := newInside(p, os.NewFile(serviceFD, "service"))
			return task.serve(inside, os.NewFile(inputFD, "input"), os.NewFile(outputFD, "output"))
		}
	}
	return fmt.Errorf("task %q was not passed to world.Main", p.Task)
}

// enter starts a world's first process, feeds it the request and returns what the task answered.
func enter(ctx context.Context, p plan, request []byte) ([]byte, error) {
	attributes := namespaceAttributes()
	if p.Scratch {
		remove, err := p.makeScratch()
		if err != nil {
			return nil, err
		}
		defer remove()
		attributes = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	}
	// Ctrl-C is for the harness, which ends its worlds itself, unless the task has the terminal.
	attributes.Setsid = p.Stdin == nil
	encodedPlan, err := json.Marshal(p)
	if err != nil {
		return nil, err
	}
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, "/proc/self/exe")
	cmd.Args = []string{initName, string(encodedPlan)}
	// PID 1 does little, and starts a quarter faster with one thread.
	cmd.Env = append(timescale.Environment(), "GOMAXPROCS=1")
	cmd.SysProcAttr = attributes
	cmd.Stderr = &complaints
	cmd.Cancel = func() error { return cmd.Process.Signal(attributes.Pdeathsig) }
	cmd.WaitDelay = timescale.Stretch(5 * time.Second)
	p.connectStreams(cmd)

	output, err := exchange(cmd, request)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && complaints.Len() > 0:
		return nil, errors.New(strings.TrimSpace(complaints.String()))
	}
	return output, err
}

func (o Options) connectStreams(cmd *exec.Cmd) {
	if o.Stdin != nil {
		cmd.Stdin = o.Stdin
	}
	if o.Stdout != nil {
		cmd.Stdout = o.Stdout
	}
	if o.Stderr != nil {
		cmd.Stderr = o.Stderr
	}
}

func exchange(cmd *exec.Cmd, request []byte) ([]byte, error) {
	inputReader, inputWriter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer inputWriter.Close()
	outputReader, outputWriter, err := os.Pipe()
	if err != nil {
		inputReader.Close()
		return nil, err
	}
	defer outputReader.Close()
	cmd.ExtraFiles = []*os.File{inputReader, outputWriter}
	err = cmd.Start()
	inputReader.Close()
	outputWriter.Close()
	if err != nil {
		return nil, fmt.Errorf("starting a world: %w", withRemedy(err, syscall.ENOSPC, syscall.EINVAL))
	}
	// A world that dies before reading its task says why in its exit status.
	_, _ = inputWriter.Write(request)
	output, readErr := io.ReadAll(outputReader)
	return output, errors.Join(cmd.Wait(), readErr)
}
