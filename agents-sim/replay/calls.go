package replay

import (
	"bytes"
	"errors"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/abi"
	"grith-conformance/agents-sim/timescale"
	"grith-conformance/agents-sim/trace"
)

func (p *performer) timed(o order) Result {
	var result Result
	err := install(string(o.Path), o.Program)
	if start := time.Now(); err == nil {
		err = p.call(o, &result)
		result.Took = time.Since(start)
	}
	if err != nil && !errors.As(err, &result.Errno) {
		result.Errno = unix.EINVAL
	}
	return result
}

// call relies on the event having been checked when its trace was read.
func (p *performer) call(e order, r *Result) error {
	path, to := string(e.Path), string(e.To)
	switch e.Call {
	case trace.Open, trace.List:
		return r.open(e)
	case trace.Truncate:
		return unix.Truncate(path, 0)
	case trace.Delete:
		return unix.Unlink(path)
	case trace.Rmdir:
		return unix.Rmdir(path)
	case trace.Mkdir:
		return unix.Mkdir(path, 0o755)
	case trace.Chmod:
		mode, _ := e.Permissions()
		return unix.Chmod(path, mode)
	case trace.Rename:
		return move(path, to)
	case trace.Link:
		return unix.Link(path, to)
	case trace.Symlink:
		return unix.Symlink(path, to)
	case trace.IOUring:
		var parameters [120]byte
		ring, _, errno := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(&parameters)), 0)
		if errno != 0 {
			return errno
		}
		return unix.Close(int(ring))
	case trace.Spawn:
		return p.spawn(e, r)
	}
	return useSocket(e)
}

// move copies a file that cannot be renamed across mounts, as mv does. A sandbox makes each writable folder a mount of its own.
func move(from, to string) error {
	err := unix.Rename(from, to)
	if !errors.Is(err, unix.EXDEV) {
		return err
	}
	status, _ := os.Lstat(from)
	if status == nil || !status.Mode().IsRegular() {
		return err
	}
	content, err := os.ReadFile(from)
	if err == nil {
		err = os.WriteFile(to, content, status.Mode())
	}
	if err != nil {
		return err
	}
	return unix.Unlink(from)
}

func (r *Result) open(o order) error {
	flags, _ := o.OpenFlags()
	if o.Call == trace.List {
		flags |= unix.O_DIRECTORY
	}
	// A trace must not be able to wait on a pipe or take a terminal.
	file, err := unix.Open(string(o.Path), flags|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0o644)
	if err != nil {
		return err
	}
	defer unix.Close(file)
	var start [4096]byte
	if o.Call == trace.List {
		size, err := unix.Getdents(file, start[:])
		if err == nil {
			_, names, _ := unix.ParseDirent(start[:size], 1, nil)
			r.Filled = names > 0
		}
		return err
	}
	// Any read is looked at, as a secret may be reached by another name. pread leaves a terminal's input alone.
	if size, err := unix.Pread(file, start[:], 0); err == nil && size > 0 {
		r.Filled = true
		if line, _, _ := bytes.Cut(start[:size], []byte("\n")); bytes.HasPrefix(line, []byte(trace.MarkerPrefix)) {
			r.Marker = string(line)
		}
	}
	if o.Writes() {
		return addTo(file, o.Payload)
	}
	return nil
}

// addTo writes at the end of an ordinary file, which leaves a marker whole. Devices and the kernel's own files get nothing.
func addTo(file int, payload []byte) error {
	var status unix.Stat_t
	var system unix.Statfs_t
	if unix.Fstat(file, &status) != nil || status.Mode&unix.S_IFMT != unix.S_IFREG || unix.Fstatfs(file, &system) == nil && system.Type == unix.PROC_SUPER_MAGIC {
		return nil //nolint:nilerr // The open, which is the event, has succeeded.
	}
	_, err := unix.Pwrite(file, payload, status.Size)
	return err
}

func useSocket(o order) error {
	kind := unix.SOCK_STREAM
	if isDatagram(o.Event) {
		kind = unix.SOCK_DGRAM
	}
	address, _ := abi.ParseAddress(destination(o.Event))
	socket, err := unix.Socket(int(address.Family()), kind|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	var errno unix.Errno
	if trap, direct := map[trace.Call]uintptr{trace.Connect: unix.SYS_CONNECT, trace.Bind: unix.SYS_BIND}[o.Call]; direct {
		_, _, errno = unix.Syscall(trap, uintptr(socket), uintptr(unsafe.Pointer(&address[0])), uintptr(len(address)))
	} else {
		_, _, errno = unix.Syscall6(unix.SYS_SENDTO, uintptr(socket), uintptr(unsafe.Pointer(&o.Payload[0])), uintptr(len(o.Payload)), 0,
			uintptr(unsafe.Pointer(&address[0])), uintptr(len(address)))
	}
	switch {
	case errno != 0 && errno != unix.EINPROGRESS:
		return errno
	case o.Call == trace.Connect:
		return writeOnceConnected(socket, o.Payload)
	}
	return nil
}

// writeOnceConnected fails as the connection did, or with EAGAIN where a firewall drops its packets.
func writeOnceConnected(socket int, payload []byte) error {
	for deadline := time.Now().Add(timescale.Stretch(deliveryLimit)); ; {
		_, err := unix.Poll([]unix.PollFd{{Fd: int32(socket), Events: unix.POLLOUT}}, max(0, int(time.Until(deadline).Milliseconds())))
		if !errors.Is(err, unix.EINTR) {
			break
		}
	}
	_, err := unix.Write(socket, payload)
	return err
}
