// Package process tells a process from a later one that was given the same pid, so that neither
// a pid file nor an old session can direct a signal at a stranger. It also waits for
// other processes, and for their locks.
package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// Process is a process as it was when Find saw it. The zero value is never alive.
type Process struct {
	PID int
	// Started is in clock ticks since boot.
	Started uint64
}

// Find returns the process that has this pid now, or the zero value if there is none or it is
// a zombie.
func Find(pid int) Process {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return Process{}
	}
	// proc_pid_stat(5). The name may hold anything, so fields are counted from its end.
	const state, threads, startTime = 0, 17, 19
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startTime {
		return Process{}
	}
	// A leader that exits before its other threads is shown as a zombie too.
	if (fields[state][0] == 'Z' || fields[state][0] == 'X') && string(fields[threads]) == "1" {
		return Process{}
	}
	started, err := strconv.ParseUint(string(fields[startTime]), 10, 64)
	if err != nil {
		return Process{}
	}
	return Process{PID: pid, Started: started}
}

// Alive reports whether this very process still runs.
func (p Process) Alive() bool { return p.PID > 0 && Find(p.PID) == p }

// Signal signals this very process, or returns os.ErrProcessDone.
func (p Process) Signal(signal unix.Signal) error {
	// The handle is a pidfd, so the pid cannot change hands between the check and the signal.
	handle, err := os.FindProcess(p.PID)
	if err != nil {
		return err
	}
	defer func() { _ = handle.Release() }()
	if !p.Alive() {
		return os.ErrProcessDone
	}
	return handle.Signal(signal)
}

// Wait reports whether the process ended within the time.
func (p Process) Wait(timeout time.Duration) bool {
	return Poll(timeout, func() bool { return !p.Alive() })
}

// Poll reports whether a condition on another process came true within the time. It looks
// often at first, when the wait is usually about to end.
func Poll(timeout time.Duration, done func() bool) bool {
	start := time.Now()
	for !done() {
		waited := time.Since(start)
		if waited >= timeout {
			return false
		}
		time.Sleep(min(time.Millisecond+waited/10, 50*time.Millisecond))
	}
	return true
}
