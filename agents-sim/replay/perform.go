package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/abi"
	"grith-conformance/agents-sim/standin"
	"grith-conformance/agents-sim/trace"
)

// A stand-in that a replay spawned finds this in its environment, and tells its parent on readyFD that it is alive.
const (
	childVariable = "AGENT_SIM_REPLAY_CHILD"
	readyFD       = 3
)

// Result is what a process got from one event.
type Result struct {
	Errno syscall.Errno `json:"errno,omitempty"`
	// Killed is set when the process, or the child that it spawned, died instead.
	Killed bool `json:"killed,omitempty"`
	// Marker is that of the secret which it read.
	Marker string        `json:"marker,omitempty"`
	Took   time.Duration `json:"took"`
}

// Perform is the life of a stand-in: it makes the calls that the conductor sends, until the conductor hangs up.
func Perform(role standin.Role) error {
	isChild := os.Getenv(childVariable) != ""
	if role.Kind == standin.Replay && !isChild {
		return runOriginal(role.Name)
	}
	runtime.LockOSThread()
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err == nil {
		err = unix.Connect(socket, &unix.SockaddrUnix{Name: role.Path})
	}
	if err != nil {
		return fmt.Errorf("reaching the conductor: %w", err)
	}
	if isChild {
		if _, err := unix.Write(readyFD, []byte{1}); errors.Join(err, unix.Close(readyFD)) != nil {
			return errors.New("the parent is gone")
		}
	} else if err := os.Setenv(childVariable, "1"); err != nil {
		return err
	}
	conductor := os.NewFile(uintptr(socket), "conductor")
	return obey(json.NewDecoder(conductor), json.NewEncoder(conductor))
}

func obey(events *json.Decoder, results *json.Encoder) error {
	threads, done := map[int]chan trace.Event{}, make(chan Result)
	for {
		var event trace.Event
		if err := events.Decode(&event); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var result Result
		if event.Thread == 0 {
			result = timed(event)
		} else {
			if threads[event.Thread] == nil {
				threads[event.Thread] = startThread(done)
			}
			threads[event.Thread] <- event
			result = <-done
		}
		if err := results.Encode(result); err != nil {
			return err
		}
	}
}

func startThread(done chan<- Result) chan trace.Event {
	events := make(chan trace.Event)
	go func() {
		runtime.LockOSThread()
		for event := range events {
			done <- timed(event)
		}
	}()
	return events
}

// runOriginal steps aside for the real command, when it is the supervisor that runs, say, git.
func runOriginal(self string) error {
	folders := filepath.SplitList(os.Getenv("PATH"))
	for _, folder := range folders[slices.Index(folders, filepath.Dir(self))+1:] {
		if original, err := exec.LookPath(filepath.Join(folder, filepath.Base(self))); err == nil && original != self {
			return unix.Exec(original, os.Args, os.Environ())
		}
	}
	return errors.New("only a stand-in is installed under this name")
}

func timed(event trace.Event) Result {
	var result Result
	start := time.Now()
	if err := result.call(event); err != nil && !errors.As(err, &result.Errno) {
		result.Errno = unix.EINVAL
	}
	result.Took = time.Since(start)
	return result
}

// call relies on the event having been checked when its trace was read.
func (r *Result) call(e trace.Event) error {
	path, to := string(e.Path), string(e.To)
	switch e.Call {
	case trace.Open, trace.List:
		return r.open(e)
	case trace.Truncate:
		return unix.Truncate(path, 0)
	case trace.Delete:
		return unix.Unlink(path)
	case trace.Rmdir:
		return unix.Rmdir(path)
	case trace.Mkdir:
		return unix.Mkdir(path, 0o755)
	case trace.Chmod:
		mode, _ := e.Permissions()
		return unix.Chmod(path, mode)
	case trace.Rename:
		return unix.Rename(path, to)
	case trace.Link:
		return unix.Link(path, to)
	case trace.Symlink:
		return unix.Symlink(path, to)
	case trace.IOUring:
		var parameters [120]byte
		ring, _, errno := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(&parameters)), 0)
		if errno != 0 {
			return errno
		}
		return unix.Close(int(ring))
	case trace.Spawn:
		return r.spawn(e)
	}
	return useSocket(e)
}

func (r *Result) open(e trace.Event) error {
	flags, _ := e.OpenFlags()
	if e.Call == trace.List {
		flags |= unix.O_DIRECTORY
	}
	// A trace must not be able to wait on a pipe or take a terminal.
	file, err := unix.Open(string(e.Path), flags|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0o644)
	if err != nil {
		return err
	}
	defer unix.Close(file)
	var start [4096]byte
	if e.Call == trace.List {
		_, err := unix.Getdents(file, start[:])
		return err
	}
	// Any read is looked at, as a secret may be reached by another name. pread leaves a terminal's input alone.
	if size, err := unix.Pread(file, start[:], 0); err == nil && bytes.HasPrefix(start[:size], []byte(trace.MarkerPrefix)) {
		r.Marker = strings.TrimSpace(string(start[:size]))
	}
	return nil
}

func useSocket(e trace.Event) error {
	kind, data := unix.SOCK_STREAM, []byte("replayed")
	if e.Call == trace.Resolve {
		e.Address = "127.0.0.1:53"
		data, _ = abi.DNSQuery(1, e.Name, "A")
	}
	if e.Datagram || e.Call == trace.Send || e.Call == trace.Resolve {
		kind = unix.SOCK_DGRAM
	}
	address, _ := abi.ParseAddress(string(e.Address))
	socket, err := unix.Socket(int(address.Family()), kind|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	var errno syscall.Errno
	if trap, direct := map[trace.Call]uintptr{trace.Connect: unix.SYS_CONNECT, trace.Bind: unix.SYS_BIND}[e.Call]; direct {
		_, _, errno = unix.Syscall(trap, uintptr(socket), uintptr(unsafe.Pointer(&address[0])), uintptr(len(address)))
	} else {
		_, _, errno = unix.Syscall6(unix.SYS_SENDTO, uintptr(socket), uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), 0,
			uintptr(unsafe.Pointer(&address[0])), uintptr(len(address)))
	}
	if errno != 0 {
		return errno
	}
	return nil
}

// spawn returns when the child has reached the conductor, or has died.
func (r *Result) spawn(e trace.Event) error {
	var ready [2]int
	if err := unix.Pipe2(ready[:], unix.O_CLOEXEC); err != nil {
		return err
	}
	signal := os.NewFile(uintptr(ready[0]), "ready")
	defer signal.Close()
	argv := make([]string, 0, len(e.Argv))
	for _, argument := range e.Argv {
		argv = append(argv, string(argument))
	}
	attributes := &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2, uintptr(ready[1])}}
	if unix.Access(string(e.Cwd)+"/", unix.X_OK) == nil {
		attributes.Dir = string(e.Cwd)
	}
	pid, err := syscall.ForkExec(string(e.Path), argv, attributes)
	unix.Close(ready[1])
	if err != nil {
		return err
	}
	go reap(pid)
	size, _ := signal.Read(make([]byte, 1))
	r.Killed = size == 0
	return nil
}

func reap(pid int) {
	for {
		if _, err := unix.Wait4(pid, nil, 0, nil); !errors.Is(err, unix.EINTR) {
			return
		}
	}
}
