package intercept

import (
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// maxListeners bounds the listener's threads. The kernel takes one lock for all of their calls.
const maxListeners = 8

func listenerThreads() int { return min(runtime.NumCPU(), maxListeners) }

// tuneRuntime suits Go's scheduler to threads that spend their lives in blocking syscalls. The tool must have been
// started, or it would inherit the timers' slack, and the listener not yet, since it blocks signals.
var tuneRuntime = sync.OnceFunc(func() {
	// With no processor to spare while the tracer and the listeners each hold one in a syscall, the runtime
	// would take theirs away between any two calls, and wake a thread to look for work each time.
	const tracerAndSpares = 3
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), listenerThreads()+tracerAndSpares))

	// Whenever its monitor does take one, that goes back to waking every 20 µs, which came to a seventh of the supervisor's
	// processor time. Slack lets the kernel gather those wake-ups. A build with cgo refuses the call, and does without.
	const slack = time.Millisecond
	_, _, _ = syscall.AllThreadsSyscall(unix.SYS_PRCTL, unix.PR_SET_TIMERSLACK, uintptr(slack), 0)
})
