package network

import (
	"net"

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
	return n.standBetween(ev, op, func(client, bus *net.UnixConn) {
		dbus.Relay(client, bus, busJudge{n, connection, unixName(op.To)})
	})
}

type busJudge struct {
	network    *Network
	connection gate.Request
	socket     string
}

func (j busJudge) Owner(service string) string { return dbus.Owner(j.socket, service) }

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
