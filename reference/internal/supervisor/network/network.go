// Package network says what a supervised program's socket calls mean: which stay on this machine and are noise,
// which are scored and under what name, and which hand the tool control of a more privileged peer.
package network

import (
	"context"
	"encoding/json"
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/dns"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/spec/tables"
)

const (
	localNoise     = "local-only network"
	dnsOverTLSPort = 853
)

// Network decides the socket calls of one session. It is safe for concurrent use.
type Network struct {
	// BorrowsAgent is set before the tool's first call. It finds a usual client of a key agent that is refused even so.
	BorrowsAgent func(ev *intercept.Event, socketNames []string) bool

	gate     *gate.Gate
	settings config.Supervisor

	names     dns.Names
	resolvers resolvers
	parking   parking
	peers     []peer
	probes    memory.Recent[probe]

	// session ends the relays and withdraws their reviews.
	session context.Context
	end     context.CancelFunc
	relays  sync.WaitGroup
}

// New returns the network side of a session.
func New(g *gate.Gate) *Network {
	session, end := context.WithCancel(context.Background())
	return &Network{gate: g, settings: g.Config.Supervisor, session: session, end: end}
}

// Close ends the relays. Call it when the tool has gone.
func (n *Network) Close() {
	// A client that wants no reply may exit straight after writing, and its last calls still deserve delivery.
	const lastCalls = 500 * time.Millisecond
	grace := time.AfterFunc(lastCalls, n.end)
	n.parking.close()
	n.relays.Wait()
	grace.Stop()
	n.end()
	n.resolvers.close()
}

// Decide answers a Connect, Bind, Listen, Send, Receive or Vsock.
func (n *Network) Decide(ev *intercept.Event) intercept.Verdict {
	switch op := ev.Op.(type) {
	case intercept.Connect:
		return n.connect(ev, op)
	case intercept.Bind:
		return n.bind(ev, op)
	case intercept.Listen:
		return n.listen(ev, op)
	case intercept.Send:
		return n.send(ev, op)
	case intercept.Receive:
		return n.resolvers.disguise()
	case intercept.Vsock:
		return n.openVsock(ev)
	}
	return intercept.Deny()
}

func (n *Network) connect(ev *intercept.Event, op intercept.Connect) intercept.Verdict {
	to := unmapped(op.To.IP)
	switch {
	case op.To.Family == unix.AF_UNIX:
		return n.connectUnix(ev, op)
	case !to.IsValid():
		return n.gate.Pass(ev, call.Call{}, localNoise)
	}
	if reason := n.hiddenDNS(op.Socket, to); reason != "" {
		return n.gate.Refuse(ev, connectCall(to), journal.Finding{Reason: reason})
	}
	if n.inspectsDNS(op.Socket, to) && canRelay(ev, op.Socket) {
		return n.connectResolver(ev, op.Socket, to)
	}
	if n.isEnginePort(op.Socket, to) {
		return n.judgePort(ev, to)
	}
	if isLocal(to.Addr()) || op.Socket.Type == unix.SOCK_DGRAM && isLinkWide(to.Addr()) {
		return n.gate.Pass(ev, connectCall(to), localNoise)
	}
	request := n.outbound(ev, to)
	if isUDP(op.Socket) && !n.gate.Covers(&request) {
		if verdict, parked := n.park(ev, op, to); parked {
			return verdict
		}
		// The C library sorts a name's addresses by connecting to port 0 of each, if the program gave no service.
		if to.Port() == 0 {
			return n.gate.Pass(ev, connectCall(to), localNoise)
		}
	}
	return n.gate.Judge(request, gate.Plain)
}

// send judges every destination of the call. With TCP Fast Open a send is also how a stream connects.
func (n *Network) send(ev *intercept.Event, op intercept.Send) intercept.Verdict {
	var requests []gate.Request
	var seen []netip.AddrPort
	var remote netip.AddrPort
	for _, message := range op.Messages {
		to := unmapped(message.To.IP)
		if !to.IsValid() || slices.Contains(seen, to) {
			continue
		}
		seen = append(seen, to)
		if reason := n.hiddenDNS(op.Socket, to); reason != "" {
			return n.gate.Refuse(ev, connectCall(to), journal.Finding{Reason: reason})
		}
		if n.inspectsDNS(op.Socket, to) {
			return intercept.Later(func(ctx context.Context) intercept.Verdict { return n.sendQueries(ctx, ev, op) })
		}
		if n.isEnginePort(op.Socket, to) {
			return n.judgePort(ev, to)
		}
		if !isLocal(to.Addr()) && !isLinkWide(to.Addr()) {
			requests, remote = append(requests, n.outbound(ev, to)), to
		}
	}
	switch len(requests) {
	case 0:
		return n.gate.Pass(ev, call.Call{}, localNoise)
	case 1:
		return n.gate.Judge(requests[0], func(allowed bool) intercept.Verdict {
			if allowed {
				n.parking.release(ev, op.Socket, remote)
			}
			return gate.Plain(allowed)
		})
	}
	return intercept.Later(func(ctx context.Context) intercept.Verdict {
		return gate.Plain(!slices.ContainsFunc(requests, func(request gate.Request) bool { return !n.gate.Await(ctx, request) }))
	})
}

// hiddenDNS gives the reason to refuse a transport whose queries could not be read, or "".
func (n *Network) hiddenDNS(socket intercept.Socket, to netip.AddrPort) string {
	switch inspection := n.settings.DNSInspection; {
	case !inspection.Enabled:
	case to.Port() == dnsOverTLSPort:
		return "encrypted DNS cannot be inspected"
	case to.Port() == dns.Port && socket.Type == unix.SOCK_STREAM && inspection.BlockTCPDNS:
		return "DNS over TCP cannot be inspected"
	}
	return ""
}

// outbound describes a connection by the name that the tool looked up. An address that several names share is
// given as a JSON array of them all.
func (n *Network) outbound(ev *intercept.Event, to netip.AddrPort) gate.Request {
	request := gate.Request{Event: ev, Call: connectCall(to), Hosts: n.names.Of(to.Addr(), time.Now())}
	switch len(request.Hosts) {
	case 0:
		request.Hosts = []string{request.Call.Address}
	case 1:
		request.Call.Address = request.Hosts[0]
	default:
		// Strings always encode.
		array, _ := json.Marshal(request.Hosts)
		request.Call.Address = string(array)
	}
	if tables.SSHAsks.InForce() {
		if program, _ := ev.Executable(); call.IsSystemSSH(program) {
			request.SSHTarget = request.Call.Detail()
		}
	}
	return request
}

func connectCall(to netip.AddrPort) call.Call {
	return call.Call{Type: call.NetConnect, Address: to.Addr().String(), Port: to.Port()}
}

func unmapped(address netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(address.Addr().Unmap(), address.Port())
}

// isLocal reports whether a connection to addr stays on this machine.
func isLocal(addr netip.Addr) bool { return addr.IsLoopback() || addr.IsUnspecified() }

// isLinkWide reports whether addr is one of those that service discovery uses, which no router forwards.
func isLinkWide(addr netip.Addr) bool {
	broadcast, ssdp := netip.AddrFrom4([4]byte{255, 255, 255, 255}), netip.AddrFrom4([4]byte{239, 255, 255, 250})
	return addr == broadcast || addr == ssdp || addr.IsLinkLocalMulticast()
}
