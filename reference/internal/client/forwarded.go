package client

import (
	"cmp"
	"fmt"
	"strings"

	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/plumbing/process"
	"grith-conformance/spec/tables"
)

// Forwarded describes a port on which another program relays to a daemon elsewhere. It is empty for any other port.
func (f Finding) Forwarded() string {
	if f.Occupant != Daemon || f.Identified() || !tables.ForwardedPort.InForce() {
		return ""
	}
	holder, found := process.ListeningOn(f.Port())
	program := cmp.Or(holder.Program, holder.Name)
	// Our own daemon holds its claim whatever its program has been renamed to.
	if !found || program == "grith" || strings.HasPrefix(program, "grith-") || holder.PID == f.Record.Process.PID {
		return ""
	}
	return fmt.Sprintf("A Grith daemon answers on 127.0.0.1:%d, but the port is held by `%s` (pid %d) — it is forwarded from another machine, "+
		"not served by a daemon on this one.", f.Port(), printable.Line(holder.Name), holder.PID)
}

// ForwardAdvice is what the daemon's own commands advise for a forwarded port.
const ForwardAdvice = "Stop the port forward (in VS Code: the Ports panel), " +
	"or set a free `server.port` in ~/.config/grith/config.toml to give this machine its own daemon."

func portForwarded(description string) *Refusal {
	return refuse("port_forwarded", description+"\nIts IPC token lives on that machine, so this CLI cannot authenticate to it.",
		"Stop the port forward (in VS Code: the Ports panel), "+
			"or give this machine its own daemon by setting a free `server.port` in ~/.config/grith/config.toml.")
}
