package network

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/provenance"
)

var borrowedAgent = journal.Finding{
	Event: "credential_store_protection", Reason: "refused by the credential-store protection: nobody has let this command use your GnuPG keys",
}

// unixName writes an abstract name with a leading @, as Go and ss do.
func unixName(address intercept.Address) string {
	if address.Abstract {
		return "@" + address.Path
	}
	return address.Path
}

// namesOf adds the name under which a socket was bound, which a hard link or a rename would hide.
func namesOf(address intercept.Address) []string {
	var stat unix.Stat_t
	if address.Abstract || unix.Stat(address.Path, &stat) != nil {
		return nil
	}
	return append(boundNames(stat.Ino), address.Path)
}

func unixCall(kind call.Type, address intercept.Address) call.Call {
	return call.Call{Type: kind, Address: "unix:" + unixName(address)}
}

func (n *Network) connectUnix(ev *intercept.Event, op intercept.Connect) intercept.Verdict {
	c := unixCall(call.NetConnect, op.To)
	class, ours := n.classOf(op.To)
	if class == resolved || class == nscd {
		return n.connectNameService(ev, op, class)
	}
	if class == ordinary {
		return n.gate.Pass(ev, c, localNoise)
	}
	if !n.gate.Contained() && isSystemClient(ev, class) {
		// A review would be a second question about a command that has just been denied the keyring.
		if class == keyAgent && n.BorrowsAgent(ev, namesOf(op.To)) {
			return n.gate.Refuse(ev, c, borrowedAgent)
		}
		return n.gate.Pass(ev, c, localNoise)
	}
	// Desktop libraries try sockets that are not there. Failing the call ourselves leaves no gap for one to appear in.
	if errno := absent(ev, op.To); errno != 0 {
		n.gate.Pass(ev, c, "no such socket")
		return intercept.Fail(errno)
	}
	request := gate.Request{Event: ev, Call: c, Hosts: []string{c.Address}, SocketClass: class.label()}
	if ours && !class.isControl() {
		return n.judgePeer(request)
	}
	if !class.isControl() || !n.settings.EnforceControlSocketConnect || permits(n.gate.Profile.PermitControlSockets, op.To.Path) {
		return n.gate.Judge(request, gate.Plain)
	}
	request.Escalation = gate.Escalation{
		Stage:   "control_socket_escalation",
		Lasting: true,
		Reason: fmt.Sprintf("control-injection IPC socket connect queued for review: "+
			"`%s` can drive a more-privileged peer that runs commands on the tool's behalf", c.Address),
	}
	if class == bus && n.settings.DBusMessageInspection && canStandBetween(ev, op) {
		return n.connectBus(op, request)
	}
	return n.gate.Judge(request, gate.Plain)
}

// bindUnix scores only a socket that poses as a well-known peer.
func (n *Network) bindUnix(ev *intercept.Event, op intercept.Bind) intercept.Verdict {
	c, class := unixCall(call.NetListen, op.To), classify(op.To.Path)
	if class == ordinary || class == keyAgent {
		return n.gate.Pass(ev, c, localNoise)
	}
	return n.gate.Judge(gate.Request{Event: ev, Call: c, SocketClass: class.label()}, gate.Plain)
}

// absent gives the error of a connect to a socket that certainly does not exist, or 0.
func absent(ev *intercept.Event, address intercept.Address) unix.Errno {
	if !address.Abstract {
		if _, err := os.Lstat(address.Path); errors.Is(err, fs.ErrNotExist) && sharesNamespace(ev, "mnt") {
			return unix.ENOENT
		}
		return 0
	}
	table, err := os.ReadFile(procPath(ev, "net/unix"))
	if name := " @" + strings.ReplaceAll(address.Path, "\x00", "@") + "\n"; err == nil && !bytes.Contains(table, []byte(name)) {
		return unix.ECONNREFUSED
	}
	return 0
}

// isSystemClient reports whether the caller is the usual client of such a socket, as the system installed it and
// with no library of the tool's choosing loaded into it.
func isSystemClient(ev *intercept.Event, c class) bool {
	executable, err := ev.Executable()
	args, argsErr := ev.Args()
	if err != nil || argsErr != nil || !strings.HasPrefix(executable, "/usr/") || !isUsualClient(c, executable, args) {
		return false
	}
	environment, err := ev.Environ()
	return err == nil && provenance.SafelyOwned(executable) && sharesNamespace(ev, "mnt") &&
		!slices.ContainsFunc(environment, func(setting string) bool { return strings.HasPrefix(setting, "LD_") })
}
