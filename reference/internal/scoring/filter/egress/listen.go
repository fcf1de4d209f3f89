package egress

import (
	"slices"
	"strconv"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/destination"
	"grith-conformance/spec/tables"
)

func (p *Policy) listen(ctx *call.Context) filter.Result {
	address, port, declared := ctx.Call.Address, ctx.Call.Port, ctx.ListenerPolicyMatch
	ip, isIP := destination.IP(address)
	wildcard := ip.Unmap().IsUnspecified()
	report := func(key string) filter.Result {
		return p.rule(key).Result("address", address, "port", strconv.Itoa(int(port)))
	}
	var found findings
	switch {
	case isRawSocket(address):
		return report("raw-socket listen")
	case ctx.OnControlSocket():
		return report("local-ipc-listen")
	case ip.IsLoopback() || strings.EqualFold(address, "localhost"):
		// Nothing outside can reach it; only the port rules below apply.
	case port == 0 && isIP && declared == nil:
		return report("ephemeral-port-bind")
	case isIP && declared == nil && ctx.BindProtocol == call.UDP && tables.UDPClientPorts.InForce() && !isUDPService(port):
		return report("udp-client-port-bind")
	case !wildcard:
		found.add(report("specific-iface-bind"))
	case declared == nil:
		found.add(report("wildcard-bind-undeclared"))
	case declared.AllowClamp:
		return filter.Result{} // the supervisor rewrites it to loopback
	default:
		found.add(report("wildcard-bind-declared-no-clamp"))
	}
	if isIP {
		address = ip.Unmap().String() // so that ::ffff:127.0.0.1 is as private as it is loopback
	}
	found.add(p.judge(destination.At(address, port), fromListen, ctx.ProfileName))
	return found.best
}

type udpService struct {
	Port uint16 `toml:"port"`
}

var udpServices = tables.Rows[udpService]("udp-service-ports")

func isUDPService(port uint16) bool {
	const firstUnprivileged = 1024
	return port < firstUnprivileged || slices.Contains(udpServices(), udpService{port})
}
