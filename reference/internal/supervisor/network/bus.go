package network

import (
	"context"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/dbus"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/spec/tables"
)

// connectBus connects the tool's socket to a relay, and the relay to the bus. connection is the review that the
// connect would have had, kept for a client that turns out not to speak D-Bus.
func (n *Network) connectBus(op intercept.Connect, connection gate.Request) intercept.Verdict {
	ev := connection.Event
	n.gate.Pass(ev, connection.Call, "D-Bus inspection armed")
	toBus, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: unixName(op.To)})
	if err != nil {
		return outcome(err)
	}
	toClient, err := adopt(ev, op.Socket)
	if err != nil {
		toBus.Close()
		return outcome(err)
	}
	n.buses.Go(func() {
		defer context.AfterFunc(n.session, func() {
			toClient.Close()
			toBus.Close()
		})()
		dbus.Relay(toClient, toBus, busJudge{n, connection})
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
	// Anyone may connect to an abstract name, and the relay speaks to the bus as our user.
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

type busJudge struct {
	network    *Network
	connection gate.Request
}

func (j busJudge) AllowCall(method dbus.Method) bool {
	c := call.Call{
		Type: call.DBusMethodCall, Socket: j.connection.Call.Address,
		Destination: method.Destination, Interface: method.Interface, Member: method.Member,
	}
	escalation := gate.Escalation{
		Stage:  "control_socket_escalation",
		Reason: "D-Bus method call queued for review: the service acts outside supervision",
		Once:   tables.NoLastingDBus.InForce(),
	}
	if !escalation.Once {
		escalation.Approval = c.String()
	}
	return j.network.gate.Await(j.network.session, gate.Request{Event: j.connection.Event, Call: c, SocketClass: j.connection.SocketClass, Escalation: escalation})
}

func (j busJudge) AllowConnection() bool {
	return j.network.gate.Await(j.network.session, j.connection)
}
