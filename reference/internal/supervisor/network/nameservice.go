package network

import (
	"net"
	"net/netip"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/dns"
)

// connectNameService stands between the tool and a service that would look names up for it, out of sight.
func (n *Network) connectNameService(ev *intercept.Event, op intercept.Connect, service class) intercept.Verdict {
	c := unixCall(call.NetConnect, op.To)
	if !n.settings.DNSInspection.Enabled {
		return n.gate.Pass(ev, c, localNoise)
	}
	if errno := absent(ev, op.To); errno != 0 {
		n.gate.Pass(ev, c, "no such socket")
		return intercept.Fail(errno)
	}
	// Told that the service is down, the C library sends its own queries, which are seen. A socket under another name
	// could be the tool's own, vouching for any address.
	if classify(op.To.Path) != service || op.To.Abstract || op.Confined || !canStandBetween(ev, op) {
		n.gate.Pass(ev, c, "name service out of sight")
		return intercept.Fail(unix.ECONNREFUSED)
	}
	n.gate.Pass(ev, c, "DNS inspection armed")
	if service == nscd {
		return n.standBetween(ev, op, func(client, service *net.UnixConn) { dns.RelayNSCD(client, service) })
	}
	var names *dns.Names
	if n.settings.DNSInspection.ObserveResponses {
		names = &n.names
	}
	judge := queryJudge{n, n.session, ev, netip.AddrPortFrom(netip.IPv6Loopback(), dns.Port)}
	return n.standBetween(ev, op, func(client, service *net.UnixConn) {
		dns.RelayResolved(client, service, names, func(query dns.Query) bool { return isOwnName(query.Name) || judge.AllowQuery(query) })
	})
}

// isOwnName reports whether systemd-resolved answers for the name by itself. Some systems ask it before /etc/hosts.
func isOwnName(name string) bool {
	host, _ := os.Hostname()
	return name == "localhost" || strings.EqualFold(name, host)
}
