package intercept

import (
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// wakeSignal is a real-time signal, which the Go runtime catches and drops.
const wakeSignal = syscall.Signal(61)

// wakeSignalInterrupts takes SA_RESTART from the runtime's handler, so that
// the signal ends a blocking syscall.
var wakeSignalInterrupts = sync.OnceFunc(func() {
	const saRestart = 0x10000000
	action := swapSignalAction(wakeSignal, nil)
	action.flags &^= saRestart
	swapSignalAction(wakeSignal, &action)
})

// A doorbell gets the attention of a thread that spends its life in a blocking
// syscall. Waiting for a second source instead would cost that thread another
// syscall, or a hand-off, at every trapped call.
type doorbell struct {
	tid      int
	tasks    chan func()
	closed   chan struct{}
	blocking atomic.Bool
}

// newDoorbell belongs to the calling thread, which must be locked.
func newDoorbell() *doorbell {
	wakeSignalInterrupts()
	var wake unix.Sigset_t
	wake.Val[0] = 1 << (wakeSignal - 1)
	_ = unix.PthreadSigmask(unix.SIG_UNBLOCK, &wake, nil)
	return &doorbell{tid: unix.Gettid(), tasks: make(chan func(), 64), closed: make(chan struct{})}
}

// run has the owner's thread run task, and waits for that, or for the owner to finish.
func (b *doorbell) run(task func()) {
	done := make(chan struct{})
	select {
	case b.tasks <- func() { task(); close(done) }:
	case <-b.closed:
		return
	}
	// A signal that lands just before the owner blocks is lost, so ring again.
	for {
		if b.blocking.Load() {
			_ = unix.Tgkill(os.Getpid(), b.tid, wakeSignal)
		}
		select {
		case <-done:
			return
		case <-b.closed:
			return
		case <-time.After(time.Millisecond):
		}
	}
}

// answer runs the waiting tasks.
func (b *doorbell) answer() {
	b.awake()
	for len(b.tasks) > 0 {
		(<-b.tasks)()
	}
}

// mayBlock announces that the owner is about to block, unless a task is waiting.
func (b *doorbell) mayBlock() bool {
	b.blocking.Store(true)
	return len(b.tasks) == 0
}

// awake spares the owner's other syscalls from being interrupted.
func (b *doorbell) awake() { b.blocking.Store(false) }

func (b *doorbell) close() {
	b.awake()
	close(b.closed)
}
