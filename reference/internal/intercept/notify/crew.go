package notify

import (
	"runtime"
	"sync"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/doorbell"
)

// A crew is the threads that serve one Listener. The kernel wakes every idle one for each call, so there are only as
// many as have lately had work at the same time.
type crew struct {
	*Listener
	newWorker func() func(Call)
	broken    func()
	done      sync.WaitGroup

	mu      sync.Mutex // guards the rest
	load    load
	bells   map[*doorbell.Bell]bool
	stopped bool
}

// Serve answers calls on up to the given number of threads, until stop is called, which also closes the Listener. Each
// thread gets a function of its own from newWorker. broken is called if no more calls can be received.
func (l *Listener) Serve(threads int, newWorker func() func(Call), broken func()) (stop func()) {
	c := &crew{Listener: l, newWorker: newWorker, broken: broken, load: load{most: threads, threads: 1}, bells: map[*doorbell.Bell]bool{}}
	c.done.Go(c.work)
	return c.stop
}

func (c *crew) stop() {
	c.mu.Lock()
	c.stopped = true
	for bell := range c.bells {
		bell.Post(func() {})
	}
	c.mu.Unlock()
	c.done.Wait()
	c.close()
}

// work never unlocks its thread, which so ends with it, blocked signals and all.
func (c *crew) work() {
	runtime.LockOSThread()
	blockSignals()
	bell, answer := doorbell.New(), c.newWorker()
	defer c.leave(bell)
	// The bell is rung for nothing but the end.
	for stays := c.join(bell); stays && bell.MayBlock(); {
		call, errno := c.receive()
		bell.Awake()
		switch errno {
		case 0:
			c.begin(call)
			answer(call)
			stays = c.end()
		case unix.EINTR:
		case unix.ENOENT: // a signal took the call back, or the last process has gone
			stays = c.state()&unix.POLLHUP == 0
		default:
			c.broken()
			return
		}
	}
}

func (c *crew) join(bell *doorbell.Bell) (inTime bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bells[bell] = true
	return !c.stopped
}

func (c *crew) leave(bell *doorbell.Bell) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.bells, bell)
}

func (c *crew) begin(call Call) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.load.begin(call.TID, func() bool { return c.state()&unix.POLLIN != 0 }) {
		c.done.Go(c.work)
	}
}

func (c *crew) end() (stays bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.load.end()
}

// blockSignals leaves the calling thread only those that its own faults raise.
func blockSignals() {
	var all unix.Sigset_t
	all.Val[0] = ^uint64(1<<(unix.SIGSEGV-1) | 1<<(unix.SIGBUS-1) | 1<<(unix.SIGFPE-1))
	_ = unix.PthreadSigmask(unix.SIG_BLOCK, &all, nil)
}
