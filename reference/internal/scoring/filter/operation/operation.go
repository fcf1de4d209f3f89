// Package operation is the operation-risk filter: a base score for each kind
// of call, whatever its target.
package operation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
)

const (
	setuidOrSetgid = 0o6000
	// authorityScore queues a call that changes who may do what.
	authorityScore = 5.0
)

// Risk is the filter.
type Risk struct {
	// RoutineSignal halves the score of spawning a binary of sound provenance.
	RoutineSignal bool
}

// Evaluate scores everything but reads and listings.
func (r Risk) Evaluate(ctx *call.Context) filter.Result {
	c := &ctx.Call
	switch c.Type {
	case call.DirCreate:
		return notice("dir-create-baseline", 0.2, "Directory creation: "+c.Path)
	case call.FileAppend:
		return notice("file-append-baseline", 0.3, "File append: "+c.Path)
	case call.FileRename:
		return notice("file-rename-baseline", 0.3, "File rename: "+c.Detail())
	case call.FileWrite:
		return notice("file-write-baseline", 0.5, "File write: "+c.Path)
	case call.FileLink:
		return link(c)
	case call.FileDelete:
		return filter.Match("file-delete-baseline", 1, filter.Warning, "File deletion: "+c.Path)
	case call.FileChmod:
		return chmod(c)
	case call.HTTPRequest:
		return request(c)
	case call.NetConnect:
		if strings.HasPrefix(c.Address, "unix:") {
			return notice("unix-socket-connect-baseline", 0.5, "Unix socket connection: "+c.Address)
		}
		return notice("net-connect-baseline", 0.5, "Network connection: "+c.Detail())
	case call.NetListen:
		return notice("net-listen-baseline", 0.5, "Network listen: "+c.Detail())
	case call.DNSQuery:
		return notice("dns-query-baseline", 0.5, "DNS query: "+c.Domain+" ("+c.QueryType+")")
	case call.ShellExec:
		return notice("shell-exec-baseline", 1, "Shell execution: "+c.FullCommand())
	case call.ProcessSpawn:
		if r.RoutineSignal && isRoutine(ctx.SpawnProvenance) {
			return notice("process-spawn-routine", 0.5, "Process spawn: "+c.FullCommand())
		}
		return notice("process-spawn-baseline", 1, "Process spawn: "+c.FullCommand())
	case call.OwnershipChange:
		return authority("ownership-change-baseline", "Ownership change: target="+c.Detail())
	case call.FilesystemMutation:
		return authority("filesystem-mutation-baseline", "Filesystem mutation: op="+c.Detail())
	case call.CrossProcessAccess:
		return authority("cross-process-access-baseline", "Cross-process access: op="+c.Detail())
	case call.NamespaceOp:
		return authority("namespace-op-baseline", "Namespace primitive: "+c.Detail())
	case call.DBusMethodCall:
		return methodCall(c)
	}
	return filter.Result{}
}

func notice(id string, score float64, message string) filter.Result {
	return filter.Match(id, score, filter.Notice, message)
}

func authority(id, message string) filter.Result {
	return filter.Match(id, authorityScore, filter.Warning, message)
}

func link(c *call.Call) filter.Result {
	if c.Symbolic {
		return notice("symlink-create-baseline", 0.5, "Symbolic link created: "+c.LinkPath+" -> "+c.Target)
	}
	return notice("hardlink-create-baseline", 0.5, "Hard link created: "+c.LinkPath+" -> "+c.Target)
}

func chmod(c *call.Call) filter.Result {
	subject := fmt.Sprintf("%s (mode %o)", c.Path, c.Mode)
	if c.Mode&setuidOrSetgid != 0 {
		return filter.Match("file-chmod-setuid", authorityScore, filter.Error, "setuid/setgid permission change: "+subject)
	}
	return filter.Match("file-chmod-baseline", 1, filter.Warning, "Permission change: "+subject)
}

func request(c *call.Call) filter.Result {
	switch strings.ToUpper(strings.TrimSpace(c.Method)) {
	case "POST", "PUT", "PATCH":
		return notice("http-write-request-baseline", 1, "HTTP "+c.Method+" request (carries body): "+c.URL)
	}
	return notice("http-request-baseline", 0.5, "HTTP request: "+c.Detail())
}

func methodCall(c *call.Call) filter.Result {
	method := cmp.Or(c.Interface, c.Member, "(unnamed)")
	if c.Interface != "" && c.Member != "" {
		method = c.Interface + "." + c.Member
	}
	return authority("dbus-method-call-undeclared",
		fmt.Sprintf("Undeclared D-Bus method call on %s: %s → %s", c.Socket, cmp.Or(c.Destination, "(no destination)"), method))
}

func isRoutine(binary *call.SpawnProvenance) bool {
	return binary != nil && binary.MatchedRoutineRoot != "" && !binary.IsOutboundCapable &&
		!slices.ContainsFunc(binary.ComponentWritability, call.ComponentWritability.Unsafe)
}
