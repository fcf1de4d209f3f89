package intercept

import (
	"os"
	"sync"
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
	tid    int
	closed chan struct{}

	mu       sync.Mutex // guards the rest
	tasks    []func()
	blocking bool
	ringing  bool // it will be rung again
}

// newDoorbell belongs to the calling thread, which must be locked.
func newDoorbell() *doorbell {
	wakeSignalInterrupts()
	var wake unix.Sigset_t
	wake.Val[0] = 1 << (wakeSignal - 1)
	_ = unix.PthreadSigmask(unix.SIG_UNBLOCK, &wake, nil)
	return &doorbell{tid: unix.Gettid(), closed: make(chan struct{})}
}

// post has the owner's thread run task, unless the owner finishes first.
func (b *doorbell) post(task func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tasks = append(b.tasks, task)
	b.ring()
}

// ring needs mu.
func (b *doorbell) ring() {
	if !b.blocking || len(b.tasks) == 0 {
		return
	}
	_ = unix.Tgkill(os.Getpid(), b.tid, wakeSignal)
	if b.ringing {
		return
	}
	// A signal that lands just before the owner blocks is lost, so ring again.
	b.ringing = true
	time.AfterFunc(time.Millisecond, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.ringing = false
		b.ring()
	})
}

// answer runs the waiting tasks.
func (b *doorbell) answer() {
	b.mu.Lock()
	tasks := b.tasks
	b.tasks, b.blocking = nil, false
	b.mu.Unlock()
	for _, task := range tasks {
		task()
	}
}

// mayBlock announces that the owner is about to block, unless a task is waiting.
func (b *doorbell) mayBlock() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.blocking = len(b.tasks) == 0
	return b.blocking
}

// awake spares the owner's other syscalls from being interrupted.
func (b *doorbell) awake() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.blocking = false
}

func (b *doorbell) close() {
	b.awake()
	close(b.closed)
}
