package network

import (
	"fmt"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/journal"
)

// openVsock judges a channel to the host of a virtual machine. WSL2 has one listen for Windows to call back, so there
// is no address to judge. What will run there is in the caller's command line, and so that is what a person is shown,
// as for any other delegating program.
func (n *Network) openVsock(ev *intercept.Event) intercept.Verdict {
	program, err := ev.Executable()
	args, argsErr := ev.Args()
	c := call.Call{Type: call.ProcessSpawn, Command: program, Args: args}
	if err != nil || argsErr != nil || !sharesNamespace(ev, "net") {
		// A network namespace may not keep a vsock in, though it was made to keep the process off every network.
		return n.gate.Refuse(ev, call.Call{}, journal.Finding{Subject: "RawSocketCreate", Event: "raw_socket_denied", Reason: "raw socket denied"})
	}
	return n.gate.Judge(gate.Request{Event: ev, Call: c, Escalation: gate.Escalation{
		Stage: "vsock_escalation", Firm: true, Protects: true, Approval: "vsock\x00" + program + "\x00" + strings.Join(args, "\x00"),
		Reason: fmt.Sprintf("vsock queued for review: `%s` has its effect on the host of this virtual machine, outside supervision", program),
	}}, gate.Plain)
}
