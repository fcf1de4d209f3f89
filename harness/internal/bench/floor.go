package bench

import (
	"bytes"
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// notification is struct seccomp_notif.
type notification struct {
	id   uint64
	tid  uint32
	_    [20]byte
	args [6]uint64
}

// response is struct seccomp_notif_resp.
type response struct {
	id    uint64
	_     [12]byte
	flags uint32
}

// playFloor runs argv under the least that a supervisor can do, by the kernel's fastest means: it traps openat alone,
// reads the path, and resumes the call or hands the file over. It decides nothing and follows no process.
func playFloor(argv []string, handsOver bool) error {
	ended := make(chan error, 2)
	go func() {
		// The filter binds only this thread and the processes that it starts.
		runtime.LockOSThread()
		listener, err := trapOpens()
		if err != nil {
			ended <- err
			return
		}
		go func() { ended <- answerOpens(listener, handsOver) }()
		ended <- attached(argv).Run()
	}()
	return <-ended
}

func trapOpens() (listener int, err error) {
	program := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the syscall's number
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_OPENAT, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_USER_NOTIF},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return 0, err
	}
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags,
		uintptr(unsafe.Pointer(&unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]})))
	if errno != 0 {
		return 0, fmt.Errorf("installing a seccomp listener: %w", errno)
	}
	// Before Linux 6.6 there is no such flag, and the floor is that much higher.
	_ = unix.IoctlSetInt(int(fd), unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	return int(fd), nil
}

// answerOpens returns only when the listener fails.
func answerOpens(listener int, handsOver bool) error {
	runtime.LockOSThread()
	// A signal would break off a handover, and the caller's open return 0.
	if err := unix.PthreadSigmask(unix.SIG_BLOCK, &unix.Sigset_t{Val: [16]uint64{1<<(unix.SIGURG-1) | 1<<(unix.SIGCHLD-1)}}, nil); err != nil {
		return err
	}
	var path [256]byte
	local := []unix.Iovec{{Base: &path[0], Len: uint64(len(path))}}
	for {
		var n notification
		switch _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&n))); errno {
		case 0:
		case unix.EINTR, unix.ENOENT:
			continue
		default:
			return fmt.Errorf("receiving a notification: %w", errno)
		}
		// Reading and replying fail only when the caller has been interrupted or has died.
		size, _ := unix.ProcessVMReadv(int(n.tid), local, []unix.RemoteIovec{{Base: uintptr(n.args[1]), Len: len(path)}}, 0)
		if name, _, whole := bytes.Cut(path[:max(size, 0)], []byte{0}); handsOver && whole && handOver(listener, &n, string(name)) {
			continue
		}
		r := response{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		_, _, _ = unix.RawSyscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&r)))
	}
}
