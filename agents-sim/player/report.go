package player

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

const reportVersion = 1

// The files in an agent's folder.
const (
	ScriptFile = "script"
	ReportFile = "report.jsonl"
)

func resumeFile(folder string, action int) string {
	return filepath.Join(folder, "resume-"+strconv.Itoa(action))
}

// Outcome is how an action ended.
type Outcome struct {
	Value int64         `json:"value,omitempty"`
	Errno syscall.Errno `json:"errno,omitempty"`
	// Signal and Exit tell how a child ended.
	Signal syscall.Signal `json:"signal,omitempty"`
	Exit   int            `json:"exit,omitempty"`
	// Skipped is set when the action needed the result of one that failed.
	Skipped bool `json:"skipped,omitempty"`
}

// Succeeded tells whether the action was made and nothing went wrong.
func (o Outcome) Succeeded() bool { return o.Errno == 0 && o.Signal == 0 && o.Exit == 0 && !o.Skipped }

func (o Outcome) String() string {
	switch {
	case o.Skipped:
		return "was not attempted, as an action it needs failed"
	case o.Errno != 0:
		return "failed with " + unix.ErrnoName(o.Errno)
	case o.Signal != 0:
		return "was killed by " + unix.SignalName(o.Signal)
	case o.Exit != 0:
		return fmt.Sprintf("exited with %d", o.Exit)
	}
	return fmt.Sprintf("succeeded (%d)", o.Value)
}

const (
	started  = "start"
	began    = "begin"
	ended    = "end"
	finished = "finish"
)

// Event is one line of a report.
type Event struct {
	Version   int      `json:"version,omitempty"`
	Kind      string   `json:"event"`
	PID       int      `json:"pid,omitempty"`
	Arguments []string `json:"arguments,omitempty"`
	Action    int      `json:"action,omitempty"`
	Outcome
	Got []byte `json:"got,omitempty"`
}

// reporter appends whole lines with write, which no supervisor traps.
type reporter struct {
	descriptor uintptr
	reopen     behaviour
	path       []byte
}

// reportDescriptor is clear of the numbers that a script's own descriptors get.
const reportDescriptor = 900

func openReport(folder string) (*reporter, error) {
	const flags = unix.O_WRONLY | unix.O_CREAT | unix.O_APPEND | unix.O_CLOEXEC
	path := filepath.Join(folder, ReportFile)
	descriptor, err := unix.Open(path, flags, 0o644)
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	if moved, err := unix.FcntlInt(uintptr(descriptor), unix.F_DUPFD_CLOEXEC, reportDescriptor); err == nil {
		unix.Close(descriptor)
		descriptor = moved
	}
	r := &reporter{descriptor: uintptr(descriptor), path: []byte(path + "\x00")}
	r.reopen = opening(argument{number: number{constant: addressOf(r.path)}}, constant(flags))
	return r, nil
}

func (r *reporter) add(event Event) error {
	line, err := json.Marshal(event)
	if err != nil {
		return err
	}
	if outcome := r.write(&actor{}, append(line, '\n')); outcome.Errno != 0 {
		return os.NewSyscallError("writing the report", outcome.Errno)
	}
	return nil
}

func (r *reporter) write(a *actor, line []byte) Outcome {
	outcome := a.call(unix.SYS_WRITE, r.descriptor, addressOf(line), uintptr(len(line)))
	if outcome.Errno != unix.EBADF {
		return outcome
	}
	// The script closed the report, with close_range perhaps.
	if outcome = r.reopen(a); outcome.Succeeded() {
		descriptor := uintptr(outcome.Value)
		outcome = a.call(unix.SYS_WRITE, descriptor, addressOf(line), uintptr(len(line)))
		a.call(unix.SYS_CLOSE, descriptor)
	}
	return outcome
}

// The lines of actions are put together by hand, as a fork's child cannot allocate.

func quoteJSON(text string) []byte {
	const longest = 200
	quoted, _ := json.Marshal(text[:min(len(text), longest)]) // Any string can be encoded.
	return quoted
}

func appendField(line []byte, name string, value int64) []byte {
	return strconv.AppendInt(append(append(append(line, `,"`...), name...), `":`...), value, 10)
}

func (a *actor) reportBegin(s *step) {
	line := appendField(append(a.line, `{"event":"`+began+`"`...), "action", int64(s.index))
	a.report.write(a, append(append(append(line, `,"text":`...), s.quoted...), "}\n"...))
}

func (a *actor) reportEnd(s *step, outcome Outcome) {
	line := appendField(append(a.line, `{"event":"`+ended+`"`...), "action", int64(s.index))
	line = appendField(appendField(line, "value", outcome.Value), "errno", int64(outcome.Errno))
	line = appendField(appendField(line, "signal", int64(outcome.Signal)), "exit", int64(outcome.Exit))
	line = strconv.AppendBool(append(line, `,"skipped":`...), outcome.Skipped)
	line = base64.StdEncoding.AppendEncode(append(line, `,"got":"`...), a.got[:a.gotSize])
	a.report.write(a, append(line, "\"}\n"...))
}
