package proxyapi

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/spec/tables"
)

// bySSH reports whether a supervised connect is made by ssh. It asks the kernel, since any process can take that name.
func (s *Service) bySSH(ctx *call.Context) bool {
	if !tables.SSHAsks.InForce() || ctx.Call.Type != call.NetConnect || !strings.HasPrefix(ctx.PluginID, wire.SupervisorCaller) {
		return false
	}
	program, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", ctx.Arguments.Caller().PID))
	return call.IsSystemSSH(program) || filepath.Base(program) == "ssh" && s.Pinned(ctx.Scope(), program)
}
