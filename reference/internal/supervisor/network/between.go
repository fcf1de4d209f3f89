package network

import (
	"context"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept"
)

// canStandBetween reports whether the supervisor reaches the same unix socket as the caller would, and as the same user.
func canStandBetween(ev *intercept.Event, op intercept.Connect) bool {
	return op.Socket.Type == unix.SOCK_STREAM && canRelay(ev, op.Socket) && sharesUser(ev) && sharesNamespace(ev, "mnt")
}

// standBetween connects the tool's socket to the supervisor and the supervisor to the peer. relay then carries the
// conversation, on a goroutine of its own.
func (n *Network) standBetween(ev *intercept.Event, op intercept.Connect, relay func(client, peer *net.UnixConn)) intercept.Verdict {
	toPeer, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: unixName(op.To)})
	if err != nil {
		return outcome(err)
	}
	toClient, err := adopt(ev, op.Socket)
	if err != nil {
		toPeer.Close()
		return outcome(err)
	}
	hangUp := func() {
		toClient.Close()
		toPeer.Close()
	}
	n.relays.Go(func() {
		defer hangUp()
		defer context.AfterFunc(n.session, hangUp)()
		relay(toClient, toPeer)
	})
	return intercept.Return(0)
}

// adopt connects the tool's socket to the supervisor, and returns the supervisor's end.
func adopt(ev *intercept.Event, socket intercept.Socket) (*net.UnixConn, error) {
	// With no name the kernel picks an abstract one.
	listener, err := net.ListenUnix("unix", &net.UnixAddr{})
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	if err := listener.SetDeadline(time.Now().Add(5 * time.Second)); err != nil {
		return nil, err
	}
	if err := onSocket(ev, socket, func(fd int) error {
		return unix.Connect(fd, &unix.SockaddrUnix{Name: listener.Addr().String()})
	}); err != nil {
		return nil, err
	}
	// Anyone may connect to an abstract name, and the relay speaks to the peer as our user.
	for {
		conn, err := listener.AcceptUnix()
		if err != nil || connectedByUs(conn) {
			return conn, err
		}
		conn.Close()
	}
}

func connectedByUs(conn *net.UnixConn) (ours bool) {
	raw, err := conn.SyscallConn()
	return err == nil && raw.Control(func(fd uintptr) {
		peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
		ours = err == nil && int(peer.Pid) == os.Getpid()
	}) == nil && ours
}
