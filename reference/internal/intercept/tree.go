package intercept

import (
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/doorbell"
	"grith-conformance/reference/internal/intercept/notify"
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
	// OnStop, if set, is called on a goroutine of its own when the root process
	// stops: by job control, or by a SIGSTOP from another process.
	OnStop func(byJobControl bool)
}

// A Tree is a root process and all its descendants. Its methods may be called
// from any goroutine, a Handler's included. If the supervisor dies, the kernel
// kills the tree.
type Tree struct {
	root     int
	command  Command
	attached bool             // there is no filter, so the tracer stops at every syscall
	listener *notify.Listener // nil when ptrace does everything
	handler  Handler
	bell     *doorbell.Bell

	begin chan struct{} // closed by Run
	ended chan error    // the tracer's last word

	// viewsDiffer is set once some tracee may see other mounts, or another
	// root, than the supervisor does.
	viewsDiffer atomic.Bool
	killing     atomic.Bool
	rootStopped atomic.Bool
	// remounts counts the calls that may have changed another thread's root.
	remounts atomic.Uint64
	// relinks counts those, and the calls that may have put a symlink where a folder was.
	relinks atomic.Uint64

	traffic traffic

	// Only the tracer's thread uses these.
	status          syscall.WaitStatus
	rootEnded       bool
	detaching       bool
	suspending      bool // the root's next stop is the user's wish
	lastKin         kin
	orphans         map[int]orphan
	twins           map[int]*tracee // each with the thread whose twin it is
	watchingOrphans bool

	mu      sync.Mutex // guards tracees, and what each says it guards
	tracees map[int]*tracee
}

// A tracee is the tracer's record of one thread.
type tracee struct {
	Thread

	process *process

	holds []*hold // Tree.mu guards it

	run      atomic.Pointer[run]
	cleared  atomic.Pointer[clearance]
	twin     atomic.Int64
	compared atomic.Pointer[comparison]

	// Only the tracer's thread uses these.
	allowedExec *trapped
	afterwards  func(result int64) // waits for the end of the current call
	// between waits for the next stop, and is told whether that is the entry of the same call again.
	between       func(reentered bool)
	diverted      bool    // its next fast call is the tracer's
	setOut        bool    // it has yet to stop on its way back to that call
	ownMask       *uint64 // the signals that it blocks itself, while we defer more
	beforeFilter  bool    // it is in such a call, which it entered with the seccomp filters still to run
	sleptIn       request // the last such call that a signal woke
	awaitsTwin    bool
	leftWithVault bool // its process had the vault when it was last let go, so a child has it too
	killOnExit    bool // an attached thread has been given PTRACE_O_EXITKILL
	exiting       bool // an attached thread has called exit, and will not stop again
}

// newTree runs take, and later the whole trace, on one OS thread: the kernel
// accepts ptrace requests from no other.
func newTree(take func(*Tree) error) (*Tree, error) {
	t := &Tree{tracees: map[int]*tracee{}, orphans: map[int]orphan{}, twins: map[int]*tracee{}, begin: make(chan struct{}), ended: make(chan error, 1)}
	t.traffic.handed.L = &t.traffic.mu
	taken := make(chan error)
	go func() {
		// The thread is never unlocked, so it ends with the goroutine, and
		// takes along whatever it still traces.
		runtime.LockOSThread()
		err := take(t)
		t.bell = doorbell.New()
		taken <- err
		if err == nil {
			<-t.begin
			t.ended <- t.trace()
		}
	}()
	if err := <-taken; err != nil {
		return nil, err
	}
	return t, nil
}

// PID returns the id of the root process.
func (t *Tree) PID() int { return t.root }

// Run lets the tree go, and supervises it until every process has gone. It
// returns how the root ended. Call it once, even after Kill or Detach.
func (t *Tree) Run(handler Handler) (syscall.WaitStatus, error) {
	t.handler = handler
	tuneRuntime()
	if t.listener != nil {
		stop := t.listener.Serve(listenerThreads(), t.newReceiver, t.Kill)
		defer stop()
	}
	close(t.begin)
	err := <-t.ended
	return t.status, err
}

// Kill ends every process with SIGKILL, and any that is being born.
func (t *Tree) Kill() {
	t.killing.Store(true)
	for _, thread := range t.threads() {
		thread.kill()
	}
}

// kill ends the thread's whole process. The only failure is that it has gone.
func (t Thread) kill() { _ = unix.Tgkill(t.PID, t.TID, unix.SIGKILL) }

// Contains reports whether a process or thread is supervised.
func (t *Tree) Contains(id int) bool { return t.find(id) != nil }

// Processes lists the ids of the living processes, in ascending order.
func (t *Tree) Processes() []int {
	pids := map[int]bool{}
	for _, thread := range t.threads() {
		pids[thread.PID] = true
	}
	return slices.Sorted(maps.Keys(pids))
}

func (t *Tree) threads() []*tracee {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.tracees))
}

func (t *Tree) find(tid int) *tracee {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.tracees[tid]
}

func (t *Tree) empty() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.tracees) == 0
}

func (t *Tree) add(thread Thread, of *process) *tracee {
	added := &tracee{Thread: thread, process: of}
	t.mu.Lock()
	t.tracees[thread.TID] = added
	t.mu.Unlock()
	if t.killing.Load() {
		thread.kill()
	}
	return added
}

// forget drops a thread and withdraws its holds. It returns nil for a stranger.
func (t *Tree) forget(tid int) *tracee {
	t.mu.Lock()
	defer t.mu.Unlock()
	gone := t.tracees[tid]
	if gone != nil {
		delete(t.tracees, tid)
		t.endRun(gone)
		gone.killTwin()
		for _, held := range gone.holds {
			held.withdraw()
		}
		gone.holds = nil
	}
	return gone
}
