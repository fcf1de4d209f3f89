package intercept

import (
	"errors"
	"os"
	"syscall"
)

// A Command is a program to start under supervision.
type Command struct {
	Path string   // of the executable; no search is made
	Args []string // with argv[0]
	Env  []string
	Dir  string // empty: the supervisor's
	// Files become descriptors 0, 1, 2 and so on.
	Files []*os.File
	// Terminal starts a new session whose controlling terminal is Files[0].
	Terminal bool
	// PtraceOnly does without seccomp user notification.
	PtraceOnly bool
	// OnStop, if set, is called on a goroutine of its own when job control
	// stops the root process.
	OnStop func()
}

// A Tree is a root process and all its descendants.
type Tree struct{ root int }

// Start loads the program and leaves it stopped before its first instruction.
func Start(Command) (*Tree, error) { return nil, errors.ErrUnsupported }

// Attach takes over a running process and its descendants.
func Attach(int) (*Tree, error) { return nil, errors.ErrUnsupported }

// PID returns the id of the root process.
func (t *Tree) PID() int { return t.root }

// Run supervises until every process has gone.
func (t *Tree) Run(Handler) (syscall.WaitStatus, error) { return 0, errors.ErrUnsupported }

// Kill ends every process.
func (t *Tree) Kill() {}

// Detach lets an attached tree go.
func (t *Tree) Detach() {}

// Suspend stops the supervisor until it is continued.
func (t *Tree) Suspend(resumed func()) {}

// Contains reports whether a process or thread is supervised.
func (t *Tree) Contains(int) bool { return false }

// Processes lists the living processes.
func (t *Tree) Processes() []int { return nil }

// Received returns what a Receive brought.
func (e *Event) Received(result int64) ([]Datagram, error) { return nil, errors.ErrUnsupported }
