package network

import (
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/caller"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/spec/tables"
)

var limit = tables.Numbers("supervisor-limits")

func (n *Network) bind(ev *intercept.Event, op intercept.Bind) intercept.Verdict {
	at := unmapped(op.To.IP)
	if op.To.Family == unix.AF_UNIX {
		return n.bindUnix(ev, op)
	}
	// A tool can kill the daemon. It must not then be able to answer in its place.
	if port := op.To.IP.Port(); int(port) == n.gate.Daemon.Port() {
		return n.gate.Refuse(ev, call.Call{Type: call.NetListen, Address: op.To.IP.Addr().String(), Port: port},
			journal.Finding{Event: "self_protection_denied", Reason: "bind to the daemon's port denied — self-protection"})
	}
	if !at.IsValid() || at.Addr().IsLoopback() {
		return n.gate.Pass(ev, call.Call{}, localNoise)
	}
	if isEnclosed(ev, op.Socket) {
		return n.gate.Pass(ev, call.Call{}, enclosedNoise)
	}
	if at.Addr().IsUnspecified() && op.Socket.Type == unix.SOCK_STREAM && n.isProbe(ev, at.Port()) {
		n.gate.Note(ev, call.Call{Type: call.NetListen, Address: at.Addr().String(), Port: at.Port()},
			journal.Finding{Event: "port_probe", Reason: "allowed with no score: a probe for a free port, which was bound to loopback instead"})
		loopback := netip.AddrPortFrom(loopbackLike(at.Addr()), at.Port())
		return outcome(onSocket(ev, op.Socket, func(fd int) error { return unix.Bind(fd, sockaddr(op.Socket.Domain, loopback)) }))
	}
	return n.expose(ev, op.Socket, at, intercept.Return(0))
}

// probe is one of a process's wildcard binds to a port, by its turn.
type probe struct {
	pid, turn int
	port      uint16
}

// isProbe counts a wildcard bind by a program that tries each wildcard address before it listens, even on loopback.
// Nothing in the calls tells a probe from a server, so the bind after the last probe is taken for the server's.
func (n *Network) isProbe(ev *intercept.Event, port uint16) bool {
	if !slices.ContainsFunc(n.gate.Programs.Of(ev.Thread), func(program string) bool {
		return slices.Contains(caller.WithRole("port-prober"), filepath.Base(program))
	}) {
		return false
	}
	for turn := range int(limit("port-probes")) {
		if this := (probe{ev.PID, turn, port}); !n.probes.Covers(this) {
			n.probes.Note(this)
			return true
		}
	}
	return false
}

// listen judges the wildcard bind that the kernel makes for a socket that listens without one.
func (n *Network) listen(ev *intercept.Event, op intercept.Listen) intercept.Verdict {
	if isEnclosed(ev, op.Socket) {
		return n.gate.Pass(ev, call.Call{}, enclosedNoise)
	}
	return n.expose(ev, op.Socket, wildcard(op.Socket.Domain), intercept.Allow())
}

// expose judges a bind that other machines could reach. If the profile asks for it, the socket is bound to loopback
// instead, and the verdict is onceClamped.
func (n *Network) expose(ev *intercept.Event, socket intercept.Socket, at netip.AddrPort, onceClamped intercept.Verdict) intercept.Verdict {
	request := gate.Request{
		Event: ev,
		Call:  call.Call{Type: call.NetListen, Address: at.Addr().String(), Port: at.Port()},
		// An approval is for this listener, and opens neither other ports nor connections to the address.
		Hosts:        []string{"listen:" + at.String()},
		Listener:     n.declaration(socket, at),
		BindProtocol: call.TCP,
	}
	if socket.Type == unix.SOCK_DGRAM {
		request.BindProtocol = call.UDP
	}
	if request.Listener == nil || !request.Listener.AllowClamp || !at.Addr().IsUnspecified() {
		return n.gate.Judge(request, gate.Plain)
	}
	loopback := netip.AddrPortFrom(loopbackLike(at.Addr()), at.Port())
	request.Clamp = &journal.Clamp{Original: hostPort(at), Rewritten: hostPort(loopback), Entry: request.Listener.Desc}
	return n.gate.Judge(request, func(allowed bool) intercept.Verdict {
		if !allowed {
			return intercept.Deny()
		}
		if err := onSocket(ev, socket, func(fd int) error { return unix.Bind(fd, sockaddr(socket.Domain, loopback)) }); err != nil {
			return outcome(err)
		}
		return onceClamped
	})
}

// declaration finds the profile's entry for a listener.
func (n *Network) declaration(socket intercept.Socket, at netip.AddrPort) *call.ListenerPolicyMatch {
	// A datagram socket bound to any free port is a client. On loopback it could send nowhere.
	if socket.Type == unix.SOCK_DGRAM && at.Port() == 0 {
		return nil
	}
	otherFamily := "v4"
	if at.Addr().Is4() {
		otherFamily = "v6"
	}
	for _, entry := range n.gate.Profile.Listeners {
		if entry.Port == at.Port() && entry.Family != otherFamily {
			return &call.ListenerPolicyMatch{AllowClamp: entry.AllowClamp, Desc: entry.Description}
		}
	}
	return nil
}

// hostPort is the audit record's form, which has no brackets.
func hostPort(at netip.AddrPort) string { return fmt.Sprintf("%s:%d", at.Addr(), at.Port()) }
