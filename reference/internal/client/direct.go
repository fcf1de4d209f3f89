package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A directTransport makes each request on the calling thread, over a blocking socket.
//
// A call is scored from a locked thread while the tool waits. http.Transport would pass the
// request to a writing goroutine and take the answer from a reading one, and each of those
// hand-offs wakes a thread: together they cost more than the daemon's whole part.
type directTransport struct {
	dial func(ctx context.Context, network, address string) (net.Conn, error)

	mu   sync.Mutex // guards idle
	idle []*line
}

// A line is a connection that the Go runtime does not poll.
type line struct {
	socket *os.File
	raw    syscall.RawConn
	stream *bufio.ReadWriter
}

// RoundTrip returns once the whole answer has arrived.
func (t *directTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	l, err := t.take(ctx, request.URL.Host)
	if err != nil {
		return nil, err
	}
	disarm := context.AfterFunc(ctx, l.interrupt)
	response, err := l.exchange(request)
	if intact := disarm(); err != nil || !intact || response.Close || !t.keep(l) {
		l.socket.Close()
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return response, nil
}

func (t *directTransport) take(ctx context.Context, address string) (*line, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if l := t.reuse(); l != nil {
		return l, nil
	}
	conn, err := t.dial(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return newLine(conn.(*net.TCPConn))
}

// reuse returns nil when no idle line is still open.
func (t *directTransport) reuse() *line {
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.idle) > 0 {
		l := t.idle[len(t.idle)-1]
		if t.idle = t.idle[:len(t.idle)-1]; l.isQuiet() {
			return l
		}
		l.socket.Close()
	}
	return nil
}

func (t *directTransport) keep(l *line) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.idle) == maxIdleConnections {
		return false
	}
	t.idle = append(t.idle, l)
	return true
}

// newLine takes a copy of the connection's descriptor.
func newLine(conn *net.TCPConn) (*line, error) {
	polled, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	var fd int
	var dupErr error
	err = polled.Control(func(original uintptr) { fd, dupErr = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0) })
	if err := errors.Join(err, dupErr); err != nil {
		return nil, err
	}
	blockErr := unix.SetNonblock(fd, false)
	socket := os.NewFile(uintptr(fd), conn.RemoteAddr().String())
	raw, err := socket.SyscallConn()
	if err := errors.Join(blockErr, err); err != nil {
		socket.Close()
		return nil, err
	}
	return &line{socket, raw, bufio.NewReadWriter(bufio.NewReader(socket), bufio.NewWriter(socket))}, nil
}

func (l *line) exchange(request *http.Request) (*http.Response, error) {
	// A daemon that refuses a body unread closes the connection, but has answered first.
	sendErr := errors.Join(request.Write(l.stream.Writer), l.stream.Flush())
	response, err := http.ReadResponse(l.stream.Reader, request)
	if err != nil {
		return nil, cmp.Or(sendErr, err)
	}
	body, err := io.ReadAll(response.Body)
	response.Body, response.Close = io.NopCloser(bytes.NewReader(body)), response.Close || sendErr != nil
	return response, err
}

// isQuiet reports whether the daemon has neither closed an idle line nor written to it.
func (l *line) isQuiet() (quiet bool) {
	_ = l.raw.Control(func(fd uintptr) {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		quiet = ready == 0 && err == nil
	})
	return quiet && l.stream.Reader.Buffered() == 0
}

// interrupt ends a read or write that another thread is blocked in.
func (l *line) interrupt() {
	_ = l.raw.Control(func(fd uintptr) { _ = unix.Shutdown(int(fd), unix.SHUT_RDWR) })
}
