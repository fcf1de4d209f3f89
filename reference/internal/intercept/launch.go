package intercept

import (
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/notify"
	"grith-conformance/reference/internal/intercept/trap"
)

const traceOptions = unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_TRACESECCOMP | unix.PTRACE_O_TRACEEXEC |
	unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK | unix.PTRACE_O_TRACECLONE

// Start loads the program and leaves it stopped before its first instruction.
// That exec raises no Event.
func Start(command Command) (*Tree, error) {
	return newTree(func(t *Tree) error { return t.launch(command) })
}

// launch makes the new process install the filter itself, by running syscalls
// in it while it is stopped. Go can run no code between fork and exec, and a
// helper program would add its own start-up to every session.
func (t *Tree) launch(command Command) (err error) {
	if err := checkKernel(); err != nil {
		return err
	}
	files := make([]uintptr, len(command.Files))
	for i, file := range command.Files {
		files[i] = file.Fd()
	}
	t.command = command
	t.root, err = syscall.ForkExec(command.Path, command.Args, &syscall.ProcAttr{
		Dir: command.Dir, Env: command.Env, Files: files,
		Sys: &syscall.SysProcAttr{Ptrace: true, Pdeathsig: unix.SIGKILL, Setsid: command.Terminal, Setctty: command.Terminal},
	})
	runtime.KeepAlive(command.Files)
	if err != nil {
		return fmt.Errorf("start %s: %w", command.Path, explainRefusal(err))
	}
	root := &newborn{Thread: Leader(t.root)}
	if err = root.awaitTrap(); err == nil {
		t.listener, err = root.installFilter(!command.PtraceOnly && canNotify())
	}
	if err == nil {
		err = root.seize()
	}
	if err != nil {
		root.kill()
		_, _, _ = wait(t.root, 0)
		return fmt.Errorf("supervise %s: %w", command.Path, err)
	}
	t.rootStopped.Store(true) // by seize, which is no news for OnStop
	t.add(root.Thread, &process{kin: t.newKin()})
	return nil
}

// A newborn is the root process between its exec and its first instruction.
type newborn struct {
	Thread
	early []syscall.Signal // arrived meanwhile, and are owed to it
}

func (n *newborn) awaitTrap() error {
	for {
		_, status, err := wait(n.PID, 0)
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case err != nil:
			return err
		case !status.Stopped():
			return errors.New("it was killed while starting")
		case status.StopSignal() == unix.SIGTRAP:
			return nil
		case status.StopSignal() == unix.SIGSEGV, status.StopSignal() == unix.SIGILL, status.StopSignal() == unix.SIGBUS, status.StopSignal() == unix.SIGSYS:
			return fmt.Errorf("it could not run: %v", status.StopSignal())
		}
		n.early = append(n.early, status.StopSignal())
		if err := unix.PtraceSingleStep(n.PID); err != nil {
			return err
		}
	}
}

// installFilter returns the listener, if one was wanted and could be had.
func (n *newborn) installFilter(wantListener bool) (*notify.Listener, error) {
	info, err := syscallInfo(n.TID)
	if err != nil {
		return nil, err
	}
	if info.arch != nativeArch {
		return nil, errors.New("only 64-bit programs can be supervised")
	}
	if _, err := n.call(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1); err != nil {
		return nil, fmt.Errorf("set no_new_privs: %w", err)
	}
	if wantListener {
		const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
		// A failure means that a filter above us has the one listener allowed,
		// or forbids it. ptrace then sees every call that theirs does not take.
		if fd, err := n.loadProgram(trap.Program(nativeArch, true), flags, info.stack); err == nil {
			return n.takeListener(fd)
		}
	}
	if _, err := n.loadProgram(trap.Program(nativeArch, false), 0, info.stack); err != nil {
		return nil, fmt.Errorf("install the seccomp filter: %w", err)
	}
	return nil, nil
}

// loadProgram passes the program in the unused stack, which it leaves clean.
func (n *newborn) loadProgram(program []byte, flags, stack uint64) (uint64, error) {
	addr := (stack - uint64(len(program)) - unix.SizeofSockFprog) &^ 15
	fprog := binary.NativeEndian.AppendUint64(nil, uint64(len(program)/unix.SizeofSockFilter))
	fprog = binary.NativeEndian.AppendUint64(fprog, addr+unix.SizeofSockFprog)
	fprog = append(fprog, program...)
	// After a long argv the stack may end above addr. ptrace grows it, which process_vm_writev does not.
	if _, err := unix.PtracePokeData(n.TID, uintptr(addr), fprog[:8]); err != nil {
		return 0, err
	}
	if err := n.Write(addr, fprog); err != nil {
		return 0, err
	}
	// Without SPEC_ALLOW some kernels slow a filtered process with speculation barriers.
	result, err := n.call(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags|unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, addr)
	clear(fprog)
	return result, errors.Join(err, n.Write(addr, fprog))
}

func (n *newborn) takeListener(fd uint64) (*notify.Listener, error) {
	ours, err := (&Event{Thread: n.Thread}).Dup(int(fd))
	if err != nil {
		return nil, fmt.Errorf("take the seccomp listener: %w", err)
	}
	if _, err := n.call(unix.SYS_CLOSE, fd); err != nil {
		unix.Close(ours)
		return nil, err
	}
	return notify.New(ours), nil
}

// call runs one syscall in the process, and puts back its code and registers.
func (n *newborn) call(number uint64, args ...uint64) (uint64, error) {
	var saved, after unix.PtraceRegs
	if err := unix.PtraceGetRegs(n.TID, &saved); err != nil {
		return 0, err
	}
	entry := uintptr(saved.PC())
	code := make([]byte, len(syscallInstruction))
	var six [6]uint64
	copy(six[:], args)
	for _, step := range []func() error{
		func() error { _, err := unix.PtracePeekText(n.TID, entry, code); return err },
		func() error { _, err := unix.PtracePokeText(n.TID, entry, []byte(syscallInstruction)); return err },
		func() error { return unix.PtraceSetRegs(n.TID, new(withSyscall(saved, number, six))) },
		func() error { return unix.PtraceSingleStep(n.TID) },
		n.awaitTrap,
		func() error { return unix.PtraceGetRegs(n.TID, &after) },
		func() error { _, err := unix.PtracePokeText(n.TID, entry, code); return err },
		func() error { return unix.PtraceSetRegs(n.TID, &saved) },
	} {
		if err := step(); err != nil {
			return 0, err
		}
	}
	if result := syscallResult(&after); result < 0 {
		return 0, syscall.Errno(-result)
	}
	return uint64(syscallResult(&after)), nil
}

// seize trades PTRACE_TRACEME for PTRACE_SEIZE, without which job control
// cannot work. The process is stopped while it has no tracer; were it woken,
// the filter would fail every call that needs one.
func (n *newborn) seize() error {
	if err := errors.Join(unix.Kill(n.PID, unix.SIGSTOP), unix.PtraceDetach(n.PID)); err != nil {
		return err
	}
	for {
		if _, _, err := wait(n.PID, unix.WUNTRACED); !errors.Is(err, unix.EINTR) {
			break
		}
	}
	if err := ptrace(unix.PTRACE_SEIZE, n.PID, 0, traceOptions|unix.PTRACE_O_EXITKILL); err != nil {
		return explainRefusal(err)
	}
	// It is in a ptrace stop now, and stays there until the trace begins.
	for _, signal := range append([]syscall.Signal{unix.SIGCONT}, n.early...) {
		if err := unix.Kill(n.PID, signal); err != nil {
			return err
		}
	}
	return nil
}
