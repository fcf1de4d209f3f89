package player

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// maxGot is how much of what an action reads is kept for the report.
const maxGot = 256 << 10

// cell numbers a result in memory that all threads and forks of the agent share. Cell 0 stands for none.
type cell int

type cellState struct {
	value int64
	state atomic.Uint32
}

const (
	unsettled = iota
	succeeded
	failed
)

const (
	futexWait = 0
	futexWake = 1
)

// stage is what the actors of one run share.
type stage struct {
	cells   []cellState
	report  *reporter
	threads sync.WaitGroup
}

// actor is one thread or fork of the agent.
type actor struct {
	*stage
	// forked is set in the child of a fork, where the runtime must not be told of syscalls.
	forked  bool
	got     []byte
	gotSize int
	line    []byte
	// These take results from the kernel, which needs addresses that do not move as a stack's do.
	status      unix.WaitStatus
	addressSize uint32
}

// Run plays the program and returns when its threads have ended. It is for a process that does nothing else: garbage
// collection stays off.
func (p *Program) Run(folder string) error {
	debug.SetGCPercent(-1)
	// A thread that waits in a clone or a foreign call keeps its processor, so the others need some of their own.
	runtime.GOMAXPROCS(4)
	shared, err := unix.Mmap(-1, 0, (p.cells+1)*int(unsafe.Sizeof(cellState{})), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_ANONYMOUS)
	if err != nil {
		return err
	}
	s := &stage{cells: unsafe.Slice((*cellState)(unsafe.Pointer(&shared[0])), p.cells+1)}
	if s.report, err = openReport(folder); err != nil {
		return err
	}
	if err := s.report.add(Event{Version: reportVersion, Kind: started, PID: os.Getpid(), Arguments: os.Args[1:]}); err != nil {
		return err
	}
	s.newActor().perform(p.main)
	s.threads.Wait()
	runtime.KeepAlive(p)
	return s.report.add(Event{Kind: finished})
}

// newActor ties the calling goroutine to its thread for good.
func (s *stage) newActor() *actor {
	runtime.LockOSThread()
	growStack(0)
	a := &actor{stage: s, got: make([]byte, maxGot), line: make([]byte, 0, 2*maxGot)}
	escaped.Store(a)
	return a
}

// escaped forces actors onto the heap.
var escaped atomic.Pointer[actor]

// growStack takes now the stack that a fork's child could not ask for later.
//
//go:noinline
func growStack(index int) byte {
	var frame [48 << 10]byte
	frame[index] = 1
	return frame[len(frame)-1-index]
}

func (a *actor) perform(steps []*step) {
	for _, step := range steps {
		a.gotSize = 0
		outcome := Outcome{Skipped: true}
		if a.has(step.needs) {
			for _, prepare := range step.before {
				prepare(a)
			}
			a.reportBegin(step)
			outcome = step.run(a)
		}
		if outcome.Succeeded() {
			for _, collect := range step.after {
				collect(a)
			}
		}
		a.reportEnd(step, outcome)
		a.settle(step.result, outcome.Value, outcome.Succeeded())
	}
}

func (a *actor) has(results []cell) bool {
	for _, result := range results {
		if a.cells[result].state.Load() != succeeded {
			return false
		}
	}
	return true
}

func (a *actor) value(n number) uintptr {
	if n.from != 0 {
		return uintptr(a.cells[n.from].value)
	}
	return n.constant
}

func (a *actor) settle(result cell, value int64, ok bool) {
	shared := &a.cells[result]
	shared.value = value
	if ok {
		shared.state.Store(succeeded)
	} else {
		shared.state.Store(failed)
	}
	a.call(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&shared.state)), futexWake, math.MaxInt32)
}

func (a *actor) await(result cell) {
	for state := &a.cells[result].state; state.Load() == unsettled; {
		a.call(unix.SYS_FUTEX, uintptr(unsafe.Pointer(state)), futexWait, unsettled)
	}
}

// call makes one syscall. It does not retry after EINTR: a supervisor that causes one is to be found out.
func (a *actor) call(trap uintptr, arguments ...uintptr) Outcome {
	var r registers
	copy(r[:], arguments)
	var value uintptr
	var errno syscall.Errno
	if a.forked {
		value, _, errno = syscall.RawSyscall6(trap, r[0], r[1], r[2], r[3], r[4], r[5])
	} else {
		value, _, errno = syscall.Syscall6(trap, r[0], r[1], r[2], r[3], r[4], r[5])
	}
	return Outcome{Value: int64(value), Errno: errno}
}

//go:linkname pinToProcessor runtime.procPin
func pinToProcessor() int

//go:linkname unpinFromProcessor runtime.procUnpin
func unpinFromProcessor()

// fork returns twice. The child stays pinned, so that it ignores any request to yield that it inherited.
func (a *actor) fork(flags uintptr) (outcome Outcome, isChild bool) {
	pinToProcessor()
	pid, _, errno := syscall.RawSyscall6(unix.SYS_CLONE, flags|uintptr(unix.SIGCHLD), 0, 0, 0, 0, 0)
	if errno == 0 && pid == 0 {
		a.forked = true
		return Outcome{}, true
	}
	unpinFromProcessor()
	return Outcome{Value: int64(pid), Errno: errno}, false
}

func (a *actor) reap(pid uintptr) Outcome {
	for {
		outcome := a.call(unix.SYS_WAIT4, pid, uintptr(unsafe.Pointer(&a.status)), 0)
		switch {
		case outcome.Errno == unix.EINTR:
			continue
		case outcome.Errno == 0 && a.status.Signaled():
			outcome.Signal = a.status.Signal()
		case outcome.Errno == 0:
			outcome.Exit = a.status.ExitStatus()
		}
		return outcome
	}
}
