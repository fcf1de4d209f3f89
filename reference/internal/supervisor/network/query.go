package network

import (
	"context"
	"net/netip"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/dns"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/journal"
)

const (
	maxQuery = 1<<16 - 1
	// maxRelays is far above the resolvers of any machine. Go's library also connects to port 53 of each address
	// that it sorts, and sends nothing.
	maxRelays = 128
)

func (n *Network) inspectsDNS(socket intercept.Socket, to netip.AddrPort) bool {
	return n.settings.DNSInspection.Enabled && isUDP(socket) && to.Port() == dns.Port
}

// queryJudge decides the queries that one socket sends to one server.
type queryJudge struct {
	network *Network
	ctx     context.Context
	event   *intercept.Event
	server  netip.AddrPort
}

func (j queryJudge) AllowQuery(query dns.Query) bool {
	n := j.network
	// A query for a trusted name is still data sent to whoever runs the server.
	if _, system := dns.SystemResolver(j.server.Addr()); !system && !isLocal(j.server.Addr()) &&
		!n.gate.Await(j.ctx, n.outbound(j.event, j.server)) {
		return false
	}
	// A resolver gives up long before a person answers, so a query is never held.
	onQueue := gate.RefuseQueued
	if n.settings.DNSInspection.ProxyQueueAction == "forward" {
		onQueue = gate.ForwardQueued
	}
	return n.gate.Await(j.ctx, gate.Request{
		Event: j.event, Hosts: []string{query.Name}, OnQueue: onQueue,
		Call: call.Call{Type: call.DNSQuery, Domain: query.Name, QueryType: query.Type},
	})
}

func (j queryJudge) Unparseable(err error) {
	j.network.gate.Refuse(j.event, connectCall(j.server), journal.Finding{Reason: err.Error()})
}

// connectResolver connects the socket to the server's relay in its place.
func (n *Network) connectResolver(ev *intercept.Event, socket intercept.Socket, server netip.AddrPort) intercept.Verdict {
	n.gate.Pass(ev, connectCall(server), "DNS inspection armed")
	return outcome(onSocket(ev, socket, func(fd int) error {
		relay, err := n.relayFor(server)
		if err != nil {
			return err
		}
		if err := unix.Connect(fd, sockaddr(socket.Domain, relay.Addr())); err != nil {
			return err
		}
		local, err := localAddress(fd)
		if err == nil {
			relay.Admit(local.Port(), queryJudge{n, n.session, ev, server})
		}
		return err
	}))
}

// sendQueries judges a send that names a resolver. Like sendmmsg itself it stops at the first message that fails,
// and reports that failure only if none went before.
func (n *Network) sendQueries(ctx context.Context, ev *intercept.Event, op intercept.Send) intercept.Verdict {
	relayed := canRelay(ev, op.Socket)
	for sent, message := range op.Messages {
		server := unmapped(message.To.IP)
		query, err := n.allowedQuery(queryJudge{n, ctx, ev, server}, op.Socket, message)
		if err == nil && relayed {
			err = n.forward(ev, op.Socket, server, query)
		}
		if err != nil && relayed && sent > 0 {
			return ev.Sent(sent)
		} else if err != nil {
			return outcome(err)
		}
	}
	if relayed {
		return ev.Sent(len(op.Messages))
	}
	return intercept.Allow()
}

func (n *Network) allowedQuery(judge queryJudge, socket intercept.Socket, message intercept.Message) (dns.Query, error) {
	if !n.inspectsDNS(socket, judge.server) {
		judge.network.gate.Refuse(judge.event, connectCall(judge.server), journal.Finding{Reason: "one call mixes DNS queries with other datagrams"})
		return dns.Query{}, unix.EPERM
	}
	packet, err := judge.event.Gather(message.Data, maxQuery)
	if err != nil {
		return dns.Query{}, err
	}
	query, err := dns.ParseQuery(packet)
	if err != nil {
		judge.Unparseable(err)
	}
	if err != nil || !judge.AllowQuery(query) {
		return dns.Query{}, unix.EPERM
	}
	return query, nil
}

// forward sends the very bytes that were judged, and has the answer delivered to the tool's socket.
func (n *Network) forward(ev *intercept.Event, socket intercept.Socket, server netip.AddrPort, query dns.Query) error {
	relay, err := n.relayFor(server)
	if err != nil {
		return err
	}
	return onSocket(ev, socket, func(fd int) error {
		// This fails, harmlessly, on a socket that has its port already.
		_ = unix.Bind(fd, sockaddr(socket.Domain, wildcard(socket.Domain)))
		asker, err := localAddress(fd)
		if err != nil {
			return err
		}
		if asker.Addr().IsUnspecified() {
			asker = netip.AddrPortFrom(relay.Addr().Addr(), asker.Port())
		}
		relay.Forward(query, asker)
		return nil
	})
}

func (n *Network) relayFor(server netip.AddrPort) (*dns.Relay, error) {
	zoned, system := dns.SystemResolver(server.Addr())
	upstream := netip.AddrPortFrom(zoned, server.Port())
	// The relay listens on the address that the tool's socket would have had, which some programs ask for.
	local, err := sourceFor(upstream)
	if err != nil {
		return nil, err
	}
	if local.Zone() != "" {
		local = loopbackLike(local)
	}

	inspection := n.settings.DNSInspection
	if override, ok := parseResolver(inspection.UpstreamResolver); ok && inspection.ConnectedUDPProxy {
		upstream = override
	}
	// Any other server could be the tool's own, vouching for an attacker's address under a trusted name.
	var names *dns.Names
	if system && inspection.ObserveResponses {
		names = &n.names
	}
	return n.resolvers.get(route{server, local, system}, func() (*dns.Relay, error) { return dns.Listen(local, upstream, names) })
}

// parseResolver reads an address, with or without a port.
func parseResolver(text string) (netip.AddrPort, bool) {
	if addr, err := netip.ParseAddr(text); err == nil {
		return netip.AddrPortFrom(addr, dns.Port), true
	}
	address, err := netip.ParseAddrPort(text)
	return address, err == nil
}

type route struct {
	server netip.AddrPort
	local  netip.Addr
	system bool
}

type routedRelay struct {
	route
	*dns.Relay
}

// resolvers holds a session's DNS relays, oldest first.
type resolvers struct {
	mu     sync.Mutex // guards relays
	relays []routedRelay
}

func (r *resolvers) get(wanted route, listen func() (*dns.Relay, error)) (*dns.Relay, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if at := slices.IndexFunc(r.relays, func(relay routedRelay) bool { return relay.route == wanted }); at >= 0 {
		return r.relays[at].Relay, nil
	}
	if len(r.relays) >= maxRelays {
		oldest := max(slices.IndexFunc(r.relays, func(relay routedRelay) bool { return !relay.system }), 0)
		r.relays[oldest].Close()
		r.relays = slices.Delete(r.relays, oldest, oldest+1)
	}
	relay, err := listen()
	if err == nil {
		r.relays = append(r.relays, routedRelay{wanted, relay})
	}
	return relay, err
}

// disguise lets a receive run, and reports a relay's datagram as coming from the server that it stands in for.
// Resolver libraries drop an answer from anywhere else.
func (r *resolvers) disguise() intercept.Verdict {
	return intercept.RewriteSender(func(sender netip.AddrPort) netip.AddrPort {
		r.mu.Lock()
		defer r.mu.Unlock()
		for _, relay := range r.relays {
			if relay.Addr() != unmapped(sender) {
				continue
			}
			if sender.Addr().Is6() {
				return netip.AddrPortFrom(netip.AddrFrom16(relay.server.Addr().As16()), relay.server.Port())
			}
			return relay.server
		}
		return sender
	})
}

func (r *resolvers) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, relay := range r.relays {
		relay.Close()
	}
}
