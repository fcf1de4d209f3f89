package intercept

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// AttachLimit is what to tell the user of Attach.
const AttachLimit = "what the process set up before now is not checked: an io_uring, a seccomp listener, a writable /proc/PID/mem, " +
	"or memory and descriptors shared with another process can get round a verdict"

// Attach takes over a running process and its descendants, which stay stopped
// until Run. No filter can be added to them, so they stop at every syscall.
func Attach(pid int) (*Tree, error) {
	return newTree(func(t *Tree) error { return t.attach(pid) })
}

func (t *Tree) attach(pid int) error {
	if err := checkKernel(); err != nil {
		return err
	}
	t.root, t.attached = Thread{TID: pid}.status().Number("Tgid"), true
	if t.root == 0 {
		return unix.ESRCH
	}
	t.viewsDiffer.Store(true)
	if err := t.seize(Leader(t.root)); err != nil {
		return explainRefusal(err)
	}
	// A thread not yet seized may make others, so go round until none is new.
	for grew := true; grew; {
		grew = false
		for _, thread := range t.unseized() {
			err := t.seize(thread)
			if err != nil && !errors.Is(err, unix.ESRCH) && !thread.isZombie() {
				return fmt.Errorf("its thread or descendant %d: %w", thread.TID, explainRefusal(err))
			}
			grew = grew || err == nil
		}
	}
	return nil
}

// seize leaves out PTRACE_O_EXITKILL until the trace begins, so that an attach
// that fails does no harm.
func (t *Tree) seize(thread Thread) error {
	err := ptrace(unix.PTRACE_SEIZE, thread.TID, 0, traceOptions)
	if err != nil && !isTracedByUs(thread.TID) { // as is the child of a thread seized before
		return err
	}
	t.add(thread, stranger())
	return unix.PtraceInterrupt(thread.TID)
}

func (t Thread) isZombie() bool {
	state := t.status().Field("State")
	return state == "" || state[0] == 'Z' || state[0] == 'X'
}

// unseized lists the untraced threads of the tree's processes and of their children.
func (t *Tree) unseized() (found []Thread) {
	for _, pid := range numberedEntries("/proc") {
		process := Leader(pid)
		if pid == os.Getpid() || !t.Contains(pid) && !t.Contains(process.Parent()) {
			continue
		}
		for _, tid := range numberedEntries(process.proc("task")) {
			if !t.Contains(tid) {
				found = append(found, Thread{pid, tid})
			}
		}
	}
	return found
}

func numberedEntries(dir string) (ids []int) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if id, err := strconv.Atoi(entry.Name()); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// Detach lets an attached tree go on unsupervised, and so ends Run. Held calls
// are denied. A tree that was started cannot run without its tracer, and is killed.
func (t *Tree) Detach() {
	if !t.attached {
		t.Kill()
		return
	}
	t.bell.Post(func() {
		t.detaching = true
		for _, thread := range t.threads() {
			_ = unix.PtraceInterrupt(thread.TID)
			t.denyHolds(thread)
			if thread.exiting {
				t.forget(thread.TID)
			}
		}
	})
}

func (r request) endsThread() bool { return !r.foreign && r.number == unix.SYS_EXIT }

// letExit prepares for a first thread that ends before the others. Its zombie
// can be neither waited for nor detached, so Detach leaves it to the end of the
// tracer, which PTRACE_O_EXITKILL would turn into the end of the process.
func (t *Tree) letExit(thread *tracee) {
	thread.exiting = true
	_ = unix.PtraceSetOptions(thread.TID, traceOptions)
	t.resume(thread, 0)
}
