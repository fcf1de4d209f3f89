package intercept

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A kin is a set of processes that may share descriptors or a working directory.
type kin int

// anyKin is that of a process whose birth was not seen.
const anyKin kin = 0

func (k kin) mayBe(other kin) bool { return k == other || k == anyKin || other == anyKin }

// A process is the tracer's record of what some threads have in common.
type process struct {
	// Tree.mu guards these.
	kin       kin
	threaded  bool // it has had a second thread since its last exec
	entangled bool // another process may be of its kin
	confined  bool // by rules that /proc does not show, such as Landlock's

	hasVault bool // only the tracer's thread uses it
}

// stranger assumes the worst of a process whose birth was not seen.
func stranger() *process { return &process{kin: anyKin, entangled: true, confined: true} }

// kinOf also reports whether the thread alone can change its descriptors and working directory.
func (t *Tree) kinOf(thread *tracee) (_ kin, alone bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := thread.process
	return p.kin, !p.threaded && !p.entangled
}

// orphanWait is how long a new thread waits for its parent to announce it. A
// parent that is killed just then never does.
const orphanWait = time.Second

// An orphan is a new thread that has stopped before its parent has announced it.
type orphan struct {
	status syscall.WaitStatus
	since  time.Time
}

// onStranger keeps such a thread stopped, since what it inherits is not known yet.
func (t *Tree) onStranger(tid int, status syscall.WaitStatus) {
	if t.twins[tid] == nil {
		t.orphans[tid] = orphan{status, time.Now()}
		t.watchOrphans()
	}
}

func (t *Tree) watchOrphans() {
	if t.watchingOrphans || len(t.orphans) == 0 {
		return
	}
	t.watchingOrphans = true
	time.AfterFunc(orphanWait, func() { t.bell.Post(t.adoptOrphans) })
}

func (t *Tree) adoptOrphans() {
	for tid, waiting := range t.orphans {
		if time.Since(waiting.since) < orphanWait {
			continue
		}
		delete(t.orphans, tid)
		thread, of := Thread{Thread{TID: tid}.status().Number("Tgid"), tid}, stranger()
		if first := t.find(thread.PID); first != nil {
			of = first.process
		}
		t.onStop(t.add(thread, of), waiting.status)
	}
	t.watchingOrphans = false
	t.watchOrphans()
}

// onChild records a new thread or process at once, so that the tree is not
// taken for empty should its parent end first.
func (t *Tree) onChild(parent *tracee) {
	defer t.resume(parent, 0)
	message, err := unix.PtraceGetEventMsg(parent.TID)
	tid := int(message)
	if err == nil && parent.awaitsTwin {
		t.onTwin(parent, tid)
		return
	}
	waiting, stopped := t.orphans[tid]
	if err != nil || !stopped && !isTracedByUs(tid) || t.find(tid) != nil {
		// It has run without us, and may have passed on what it shares.
		t.mu.Lock()
		defer t.mu.Unlock()
		parent.process.entangled = true
		return
	}
	child := t.add(t.inherit(parent, tid))
	if current := parent.run.Load(); current != nil {
		// The child starts with its parent's registers, one of which points into the vault.
		child.between = func(bool) { restoreFirstArgument(tid, current.call.args[0]) }
	}
	if stopped {
		delete(t.orphans, tid)
		t.onStop(child, waiting.status)
	}
}

// inherit describes a child that has not run yet.
func (t *Tree) inherit(parent *tracee, tid int) (Thread, *process) {
	isThread := unix.Tgkill(parent.PID, tid, 0) == nil
	shares := isThread || mayShare(parent.TID, tid, kcmpFiles) || mayShare(parent.TID, tid, kcmpFS)
	t.mu.Lock()
	defer t.mu.Unlock()
	from := parent.process
	if isThread {
		from.threaded = true
		return Thread{parent.PID, tid}, from
	}
	born := &process{kin: from.kin, entangled: shares, confined: from.confined, hasVault: parent.leftWithVault}
	if from.entangled = from.entangled || shares; !shares {
		born.kin = t.newKin()
	}
	return Leader(tid), born
}

// newKin runs on the tracer's thread.
func (t *Tree) newKin() kin {
	t.lastKin++
	return t.lastKin
}

// onExec sees the process before the new program's first instruction. The
// other threads are gone, and the one that called exec has taken over the id
// of the first.
func (t *Tree) onExec(first *tracee) {
	former, err := unix.PtraceGetEventMsg(first.TID)
	if err != nil {
		first.kill()
		return
	}
	var allowed *trapped
	if caller := t.find(int(former)); caller != nil {
		allowed = caller.allowedExec
	}
	t.forget(int(former))
	t.forget(first.TID)
	t.mu.Lock()
	first.process.threaded, first.process.hasVault = false, false
	t.mu.Unlock()
	t.judge(t.decodeLoaded(t.add(first.Thread, first.process), allowed))
}
