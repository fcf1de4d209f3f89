package intercept

import (
	"bytes"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/procfs"
)

// A Thread is a supervised thread. Its methods may be called from any goroutine.
type Thread struct{ PID, TID int }

// Leader returns the first thread of a process, which has the process's own id.
func Leader(pid int) Thread { return Thread{pid, pid} }

func (t Thread) proc(entry string) string { return procfs.Entry(t.TID, entry) }

func (t Thread) status() procfs.Status { return procfs.ReadStatus(t.proc("status")) }

// Executable returns the path of the program that the thread runs.
func (t Thread) Executable() (string, error) { return os.Readlink(t.proc("exe")) }

// Cwd returns the thread's working directory.
func (t Thread) Cwd() (string, error) { return os.Readlink(t.proc("cwd")) }

// Args returns the process's command line, with argv[0].
func (t Thread) Args() ([]string, error) { return t.nulSeparated("cmdline") }

// Environ returns the environment with which the process started.
func (t Thread) Environ() ([]string, error) { return t.nulSeparated("environ") }

func (t Thread) nulSeparated(entry string) ([]string, error) {
	data, err := procfs.ReadFile(t.proc(entry))
	if len(data) == 0 {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00"), nil
}

// Parent returns the id of the process's parent, or 0 if it cannot be told.
func (t Thread) Parent() int { return t.status().Number("PPid") }

// isAsleep reports whether the thread waits in the kernel for something that may never happen.
func (t Thread) isAsleep() bool {
	const stateField = 3
	return t.stat(stateField) == "S"
}

// stat returns a field of the thread's stat file, numbered as in proc_pid_stat(5), from the third on.
func (t Thread) stat(field int) string {
	line, _ := procfs.ReadFile("/proc/" + strconv.Itoa(t.PID) + "/task/" + strconv.Itoa(t.TID) + "/stat")
	if fields := bytes.Fields(line[bytes.LastIndexByte(line, ')')+1:]); field-3 < len(fields) {
		return string(fields[field-3])
	}
	return ""
}

// Read fills buf from the thread's memory, or fails.
func (t Thread) Read(addr uint64, buf []byte) error {
	return t.transfer(unix.SYS_PROCESS_VM_READV, addr, buf)
}

// Write stores data in the thread's memory, which must be writable.
func (t Thread) Write(addr uint64, data []byte) error {
	return t.transfer(unix.SYS_PROCESS_VM_WRITEV, addr, data)
}

// Gather returns the first limit bytes that spans hold, or all if they are fewer.
func (t Thread) Gather(spans []Span, limit int) ([]byte, error) {
	var data []byte
	for _, span := range spans {
		piece := make([]byte, min(span.Len, limit-len(data)))
		if err := t.Read(span.Addr, piece); err != nil {
			return nil, err
		}
		data = append(data, piece...)
	}
	return data, nil
}
