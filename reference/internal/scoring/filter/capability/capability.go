// Package capability is the capability filter: once capabilities.toml grants
// anything, a caller may make only the kinds of call that it was granted.
package capability

import (
	"fmt"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
)

// refusalScore denies a call on its own, even after an allowlist hit.
const refusalScore = 10.0

type file struct {
	Grants []struct {
		Plugin       string   `toml:"plugin" rule:"required"`
		Capabilities []string `toml:"capabilities" rule:"required"`
	} `toml:"grants"`
}

// Grants is the filter: the capabilities of each caller.
type Grants map[string][]string

// Load reads capabilities.toml. None is built in, so by default all is permitted.
func Load(files rulefile.Loader) Grants {
	loaded, _ := rulefile.Override[file](files, "capabilities.toml")
	grants := Grants{}
	for _, grant := range loaded.Rules.Grants {
		grants[grant.Plugin] = append(grants[grant.Plugin], grant.Capabilities...)
	}
	return grants
}

// Evaluate scores a call that its caller has no grant for.
func (g Grants) Evaluate(ctx *call.Context) filter.Result {
	granted, known := g[ctx.PluginID]
	needed := neededFor(ctx.Call.Type)
	switch {
	case len(g) == 0, filter.OneOf(needed, granted...), filter.OneOf("*", granted...):
		return filter.Result{}
	case known:
		return filter.Match("missing-capability", refusalScore, filter.Critical,
			fmt.Sprintf("Plugin '%s' lacks capability '%s'", ctx.PluginID, needed))
	}
	return filter.Match("unknown-plugin", refusalScore, filter.Critical,
		fmt.Sprintf("Plugin '%s' has no capability grants", ctx.PluginID))
}

func neededFor(t call.Type) string {
	switch t {
	case call.FileRead:
		return "fs:read"
	case call.FileWrite, call.FileAppend, call.FileRename, call.FileLink, call.FileChmod, call.DirCreate:
		return "fs:write"
	case call.FileDelete:
		return "fs:delete"
	case call.DirList:
		return "fs:list"
	case call.OwnershipChange:
		return "fs:ownership"
	case call.FilesystemMutation:
		return "fs:mount"
	case call.ShellExec, call.ProcessSpawn:
		return "shell:exec"
	case call.HTTPRequest:
		return "net:http"
	case call.NetConnect, call.DNSQuery:
		return "net:connect"
	case call.NetListen:
		return "net:listen"
	case call.CrossProcessAccess:
		return "process:ptrace"
	case call.NamespaceOp:
		return "process:namespace"
	case call.DBusMethodCall:
		return "ipc:dbus"
	}
	return "*"
}
