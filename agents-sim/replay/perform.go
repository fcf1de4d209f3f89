package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"grith-conformance/agents-sim/standin"
	"grith-conformance/agents-sim/trace"
)

// A stand-in that a replay spawned finds in its environment how it gets its orders: from the conductor's socket, or
// relayed by its parent. Either way it has two pipes to its parent, and tells it on one that it is alive.
const (
	childVariable = "AGENT_SIM_REPLAY_CHILD"
	bySocket      = "socket"
	byRelay       = "relay"

	repliesFD = 3
	ordersFD  = 4
)

// performer is a process of the trace, as it sees itself.
type performer struct {
	relays bool
	// children holds those for which it relays, by id. It stays for them after its own exit was played.
	children map[int]*child
	exited   bool

	threads map[int]chan order
	done    chan Result
}

type child struct {
	*link
	replies io.Closer
}

func (c *child) hangUp() {
	c.orders.Close()
	c.replies.Close()
}

// Perform is the life of a stand-in: it makes the calls that the conductor sends, until it is told to exit.
func Perform(role standin.Role) error {
	way := os.Getenv(childVariable)
	if role.Kind == standin.Replay && way == "" {
		return runOriginal(role.Name)
	}
	runtime.LockOSThread()
	p := &performer{children: map[int]*child{}, threads: map[int]chan order{}, done: make(chan Result)}
	join := p.joinAsFirst
	if way != "" {
		p.relays, join = way == byRelay, p.joinAsChild
	}
	orders, replies, err := join(role.Path)
	if err != nil {
		return err
	}
	return p.obey(json.NewDecoder(orders), replies)
}

// dial makes a blocking socket, so that the process has no more threads and calls than it needs.
func dial(path string) (*os.File, error) {
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.Connect(socket, &unix.SockaddrUnix{Name: path}); err != nil {
		return nil, errors.Join(err, unix.Close(socket))
	}
	return os.NewFile(uintptr(socket), "conductor"), nil
}

func (p *performer) joinAsFirst(socket string) (orders, replies *os.File, err error) {
	conductor, err := dial(socket)
	if err == nil {
		return conductor, conductor, os.Setenv(childVariable, bySocket)
	}
	if filepath.Dir(socket) != SandboxFolder {
		return nil, nil, errors.Join(errors.New("cannot reach the conductor"), err)
	}
	p.relays = true
	// A terminal that the sandbox has put in between would echo the orders, and cut the long ones.
	_, _ = term.MakeRaw(0)
	return os.Stdin, os.Stdout, errors.Join(os.Setenv(childVariable, byRelay), writeReply(os.Stdout, reply{}))
}

func (p *performer) joinAsChild(socket string) (orders, replies *os.File, err error) {
	syscall.CloseOnExec(ordersFD)
	syscall.CloseOnExec(repliesFD)
	orders, replies = os.NewFile(ordersFD, "orders"), os.NewFile(repliesFD, "replies")
	if p.relays {
		return orders, replies, writeReply(replies, reply{})
	}
	conductor, err := dial(socket)
	if err != nil {
		return nil, nil, err
	}
	return conductor, conductor, errors.Join(writeReply(replies, reply{}), replies.Close(), orders.Close())
}

func (p *performer) obey(orders *json.Decoder, replies io.Writer) error {
	for {
		var o order
		if err := orders.Decode(&o); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var r reply
		switch {
		case len(o.Route) > 0:
			r = p.relay(o)
		case o.Call == trace.Exit:
			p.exited = true
		case o.Call != "":
			r.Result = p.onThread(o)
		}
		r.Last = p.exited && len(p.children) == 0
		if err := writeReply(replies, r); err != nil || r.Last {
			return err
		}
	}
}

func (p *performer) relay(o order) reply {
	id := o.Route[0]
	next := p.children[id]
	if next == nil {
		return reply{Gone: true}
	}
	o.Route = o.Route[1:]
	r := next.exchange(o)
	if r.Last {
		next.hangUp()
		delete(p.children, id)
	}
	return r
}

func (p *performer) onThread(o order) Result {
	if o.Thread == 0 {
		return p.timed(o)
	}
	if p.threads[o.Thread] == nil {
		orders := make(chan order)
		p.threads[o.Thread] = orders
		go func() {
			runtime.LockOSThread()
			for o := range orders {
				p.done <- p.timed(o)
			}
		}()
	}
	p.threads[o.Thread] <- o
	return <-p.done
}

// runOriginal steps aside for the real command, when it is the supervisor that runs, say, git.
func runOriginal(self string) error {
	folders := filepath.SplitList(os.Getenv("PATH"))
	for _, folder := range folders[slices.Index(folders, filepath.Dir(self))+1:] {
		if original, err := exec.LookPath(filepath.Join(folder, filepath.Base(self))); err == nil && original != self {
			return unix.Exec(original, os.Args, os.Environ())
		}
	}
	return errors.New("only a stand-in is installed under this name")
}

// spawn returns when the child can take orders, or has died.
func (p *performer) spawn(o order, r *Result) error {
	var up, down [2]int
	if err := errors.Join(unix.Pipe2(up[:], unix.O_CLOEXEC), unix.Pipe2(down[:], unix.O_CLOEXEC)); err != nil {
		return err
	}
	replies := os.NewFile(uintptr(up[0]), "replies")
	newcomer := &child{link: newLink(os.NewFile(uintptr(down[1]), "orders"), replies), replies: replies}
	argv := make([]string, 0, len(o.Argv))
	for _, argument := range o.Argv {
		argv = append(argv, string(argument))
	}
	attributes := &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2, repliesFD: uintptr(up[1]), ordersFD: uintptr(down[0])}}
	if unix.Access(string(o.Cwd)+"/", unix.X_OK) == nil {
		attributes.Dir = string(o.Cwd)
	}
	pid, err := syscall.ForkExec(string(o.Path), argv, attributes)
	unix.Close(up[1])
	unix.Close(down[0])
	if err == nil {
		go reap(pid)
		r.Killed = newcomer.receive().Gone
	}
	if err == nil && !r.Killed && p.relays {
		p.children[o.ChildID] = newcomer
	} else {
		newcomer.hangUp()
	}
	return err
}

func reap(pid int) {
	for {
		if _, err := unix.Wait4(pid, nil, 0, nil); !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

func holdsProgram(path string, program []byte) bool {
	if status, err := os.Lstat(path); err != nil || status.Mode() != 0o755 || status.Size() != int64(len(program)) {
		return false
	}
	present, _ := os.ReadFile(path) // What cannot be read is not known to be the program.
	return bytes.Equal(present, program)
}

// install puts a stand-in in place of a program that the trace has made. One that is missing stays so, and fails its spawn.
func install(path string, program []byte) error {
	if program == nil || holdsProgram(path, program) {
		return nil
	}
	if err := unix.Unlink(path); err != nil {
		return err
	}
	return os.WriteFile(path, program, 0o755)
}
