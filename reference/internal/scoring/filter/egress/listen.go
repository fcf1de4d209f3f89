package egress

import (
	"fmt"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/destination"
)

const (
	exposedListenerScore = 5.0
	ephemeralPortScore   = 0.5
)

func (p *Policy) listen(ctx *call.Context) filter.Result {
	address, port, declared := ctx.Call.Address, ctx.Call.Port, ctx.ListenerPolicyMatch
	ip, isIP := destination.IP(address)
	wildcard := ip.Unmap().IsUnspecified()
	exposed := func(ruleID, what string) filter.Result {
		return match(ruleID, exposedListenerScore, fmt.Sprintf("%s requires approval (address: %s:%d)", what, address, port))
	}
	var found findings
	switch {
	case isRawSocket(address):
		return match("raw-socket", rawSocketScore, "Raw socket bind ("+address+"): can exfiltrate data bypassing IP stack")
	case ctx.OnControlSocket():
		return match("local-ipc-listen", 0, "Local IPC listener (desktop control class): "+address)
	case ip.IsLoopback() || strings.EqualFold(address, "localhost"):
		// Nothing outside can reach it; only the port rules below apply.
	case port == 0 && isIP && declared == nil:
		return match("ephemeral-port-bind", ephemeralPortScore, "Kernel-assigned ephemeral port bind (client-socket idiom): "+address+":0")
	case !wildcard:
		found.add(exposed("specific-iface-bind", "Bind to specific non-loopback interface"))
	case declared == nil:
		found.add(exposed("wildcard-bind-undeclared", "Wildcard bind not declared in profile's local_listener_policy"))
	case declared.AllowClamp:
		return filter.Result{} // the supervisor rewrites it to loopback
	default:
		found.add(exposed("wildcard-bind-declared-no-clamp", fmt.Sprintf("Wildcard bind on declared port %d (allow_clamp = false)", port)))
	}
	if isIP {
		address = ip.Unmap().String() // so that ::ffff:127.0.0.1 is as private as it is loopback
	}
	found.add(p.judge(destination.At(address, port), fromListen, ctx.ProfileName))
	return found.best
}
