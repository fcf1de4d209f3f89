// Package privileged answers the calls that the [supervisor.coverage] switches govern,
// and those that are never allowed.
package privileged

import (
	"math/bits"
	"slices"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/files"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/protect"
)

// Judge decides those calls for one session. It is safe for concurrent use.
type Judge struct {
	Gate  *gate.Gate
	Files *files.Judge
}

// Decide refuses a call that it does not know.
func (j *Judge) Decide(ev *intercept.Event) intercept.Verdict {
	switch op := ev.Op.(type) {
	case intercept.Hazard:
		return j.hazard(ev, op.Kind)
	case intercept.InstallFilter:
		return j.installFilter(ev, op)
	case intercept.CrossProcess:
		return j.crossProcess(ev, op)
	case intercept.Chown:
		return j.chown(ev, op)
	case intercept.Mount:
		return j.mount(ev, op)
	case intercept.Namespace:
		return j.namespace(ev, op)
	}
	return j.Gate.Refuse(ev, call.Call{}, journal.Finding{Subject: ev.Syscall, Reason: "no rule covers this call"})
}

var hazards = [...]journal.Finding{
	intercept.IOURing:        {Subject: "IoUringSetup", Event: "io_uring_denied", Reason: "io_uring denied"},
	intercept.RawSocket:      {Subject: "RawSocketCreate", Event: "raw_socket_denied", Reason: "raw socket denied"},
	intercept.KernelModule:   {Subject: "KernelModuleOp", Event: "kernel_module_op_denied", Reason: "kernel-module op denied"},
	intercept.Kexec:          {Subject: "KexecLoad", Event: "kexec_load_denied", Reason: "kexec denied"},
	intercept.ArchPrivileged: {Subject: "ArchPrivilegedOp", Event: "arch_privileged_op_denied", Reason: "arch-privileged op denied"},
	intercept.ForeignABI:     {Subject: "ForeignAbiSyscall", Event: "foreign_abi_syscall_denied", Reason: "foreign-ABI syscall denied"},
	intercept.UntracedClone:  {Subject: "UntracedClone", Event: "untraced_clone_denied", Reason: "untraced clone denied"},
	intercept.TerminalInput:  {Subject: "TerminalInput", Event: "terminal_input_denied", Reason: "typing into a terminal denied"},
}

func (j *Judge) hazard(ev *intercept.Event, kind intercept.HazardKind) intercept.Verdict {
	finding := hazards[kind]
	switch coverage := &j.Gate.Config.Supervisor.Coverage; {
	case (kind == intercept.KernelModule || kind == intercept.Kexec) && !coverage.Category1HardDeny,
		kind == intercept.ArchPrivileged && !coverage.Category4ArchPriv:
		return j.uncovered(ev, call.Call{})
	case kind == intercept.ForeignABI && bits.OnesCount64(j.Gate.Journal.CountForeignABI()) > 1:
		finding.Quiet = true // a 32-bit program makes nothing but such calls: record the 1st, 2nd, 4th and so on
	}
	return j.Gate.Refuse(ev, call.Call{}, finding)
}

func (j *Judge) uncovered(ev *intercept.Event, c call.Call) intercept.Verdict {
	return j.Gate.Pass(ev, c, "coverage category disabled")
}

func (j *Judge) installFilter(ev *intercept.Event, op intercept.InstallFilter) intercept.Verdict {
	const subject = "SeccompInstall"
	switch coverage := &j.Gate.Config.Supervisor.Coverage; {
	case op.Listener && coverage.DenySelfSeccompNotify:
		return j.Gate.Refuse(ev, call.Call{}, journal.Finding{Subject: subject, Event: "self_seccomp_notify_denied", Reason: "self seccomp NEW_LISTENER denied"})
	case coverage.ObserveSelfSeccompFilter:
		return j.Gate.Note(ev, call.Call{}, journal.Finding{Subject: subject, Event: "self_seccomp_filter_observed", Reason: "self seccomp filter installed"})
	}
	return j.Gate.Pass(ev, call.Call{}, "not security-relevant")
}

func (j *Judge) crossProcess(ev *intercept.Event, op intercept.CrossProcess) intercept.Verdict {
	c := call.Call{Type: call.CrossProcessAccess, Op: operationName(ev), TargetPID: uint32(op.PID)}
	switch {
	case op.Exists && j.Files.Fence.Protects(op.PID):
		return j.Gate.Refuse(ev, c, journal.Finding{Event: "self_protection_denied", Reason: "access to grith's own process denied — self-protection"})
	case op.InTree && j.Files.Protections.IsKeyringHelper(op.PID):
		return j.Gate.Refuse(ev, c, protect.HelperMemory)
	case !j.Gate.Config.Supervisor.Coverage.Category2CrossProcess:
		return j.uncovered(ev, c)
	case op.InTree:
		return j.Gate.Note(ev, c, journal.Finding{Event: "cross_process_intree_allowed", Reason: "cross-process in-tree"})
	case !op.Exists:
		return j.Gate.Note(ev, c, journal.Finding{Event: "cross_process_dead_target_allowed", Reason: "cross-process dead target"})
	}
	return j.Gate.Judge(gate.Request{Event: ev, Call: c}, gate.Plain)
}

func (j *Judge) chown(ev *intercept.Event, op intercept.Chown) intercept.Verdict {
	c := call.Call{Type: call.OwnershipChange, Target: op.Path.Name, NewUID: int64(op.UID), NewGID: int64(op.GID)}
	touch := paths.Touch{Path: op.Path.Name, Operations: paths.Write}
	if finding, refused := j.Files.Refuses(touch, touch); refused {
		return j.Gate.Refuse(ev, c, finding)
	}
	if !j.Gate.Config.Supervisor.Coverage.Category2Proxy {
		return j.uncovered(ev, c)
	}
	return j.Gate.Judge(gate.Request{Event: ev, Call: c}, gate.Plain)
}

func (j *Judge) mount(ev *intercept.Event, op intercept.Mount) intercept.Verdict {
	c := call.Call{Type: call.FilesystemMutation, Op: operationName(ev), Source: op.Source, Target: op.Target, FSType: op.FSType}
	if escalation := j.Files.Protections.CheckOverlay(op.Layers); escalation.Reason != "" {
		return j.Gate.Judge(gate.Request{Event: ev, Call: c, Escalation: escalation}, gate.Plain)
	}
	if !j.Gate.Config.Supervisor.Coverage.Category2Proxy {
		return j.uncovered(ev, c)
	}
	if reason := j.Files.Fence.Refuses(paths.Touch{Path: op.Target, Operations: paths.Write}); reason != "" {
		return j.Gate.Refuse(ev, c, journal.Finding{Event: "self_protection_denied", Reason: reason})
	}
	return j.Gate.Judge(gate.Request{Event: ev, Call: c}, gate.Plain)
}

func (j *Judge) namespace(ev *intercept.Event, op intercept.Namespace) intercept.Verdict {
	c := call.Call{Type: call.NamespaceOp, Syscall: ev.Syscall, Flags: op.Flags}
	if !j.Gate.Config.Supervisor.Coverage.Category3Namespace {
		return j.uncovered(ev, c)
	}
	if program, _ := ev.Executable(); slices.Contains(j.Gate.Profile.NamespaceUsers, program) && j.Gate.Allowlist.ExecRoot(program) != "" {
		return j.Gate.Pass(ev, c, "namespace_users carveout")
	}
	return j.Gate.Judge(gate.Request{Event: ev, Call: c}, gate.Plain)
}

func operationName(ev *intercept.Event) string { return strings.ReplaceAll(ev.Syscall, "_", "") }
