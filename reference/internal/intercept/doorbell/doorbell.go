// Package doorbell gets the attention of a thread that spends its life in a blocking
// syscall. Waiting for a second source instead would cost that thread another
// syscall, or a hand-off, at every trapped call.
package doorbell

import (
	"os"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Signal is a real-time signal, which the Go runtime catches and drops.
const Signal = syscall.Signal(61)

// makeInterrupting takes SA_RESTART from the runtime's handler, so that
// the signal ends a blocking syscall.
var makeInterrupting = sync.OnceFunc(func() {
	const saRestart = 0x10000000
	action := SwapAction(Signal, nil)
	action.flags &^= saRestart
	SwapAction(Signal, &action)
})

// A Bell belongs to one thread. Any goroutine may call Post, and only the owner the rest.
type Bell struct {
	tid int

	mu       sync.Mutex // guards the rest
	tasks    []func()
	blocking bool
	ringing  bool // it will be rung again
}

// New returns the Bell of the calling thread, which must be locked.
func New() *Bell {
	makeInterrupting()
	var wake unix.Sigset_t
	wake.Val[0] = 1 << (Signal - 1)
	_ = unix.PthreadSigmask(unix.SIG_UNBLOCK, &wake, nil)
	return &Bell{tid: unix.Gettid()}
}

// Post has the owner's thread run task, unless the owner finishes first.
func (b *Bell) Post(task func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tasks = append(b.tasks, task)
	b.ring()
}

// ring needs mu.
func (b *Bell) ring() {
	if !b.blocking || len(b.tasks) == 0 {
		return
	}
	_ = unix.Tgkill(os.Getpid(), b.tid, Signal)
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

// Answer runs the waiting tasks.
func (b *Bell) Answer() {
	b.mu.Lock()
	tasks := b.tasks
	b.tasks, b.blocking = nil, false
	b.mu.Unlock()
	for _, task := range tasks {
		task()
	}
}

// MayBlock announces that the owner is about to block, unless a task is waiting.
func (b *Bell) MayBlock() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.blocking = len(b.tasks) == 0
	return b.blocking
}

// Awake spares the owner's other syscalls from being interrupted.
func (b *Bell) Awake() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.blocking = false
}

// Action is the kernel's struct sigaction. Its zero is the default action.
type Action struct{ handler, flags, restorer, mask uint64 }

// SwapAction returns a signal's action, and replaces it unless next is nil, behind the back of the Go runtime.
func SwapAction(signal syscall.Signal, next *Action) (previous Action) {
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal),
		uintptr(unsafe.Pointer(next)), uintptr(unsafe.Pointer(&previous)), unsafe.Sizeof(previous.mask), 0, 0)
	return previous
}
