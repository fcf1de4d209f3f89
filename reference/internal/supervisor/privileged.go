package supervisor

import (
	"math/bits"
	"os"
	"slices"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/gate"
)

// This file answers the calls that the [supervisor.coverage] switches govern,
// and those that are never allowed.

func (s *Session) hazard(ev *intercept.Event, kind intercept.HazardKind) intercept.Verdict {
	coverage := &s.config.Supervisor.Coverage
	finding, covered := hazardFinding(kind), true
	switch kind {
	case intercept.KernelModule, intercept.Kexec:
		covered = coverage.Category1HardDeny
	case intercept.ArchPrivileged:
		covered = coverage.Category4ArchPriv
	case intercept.ForeignABI:
		// A 32-bit program makes nothing but such calls: record the 1st, 2nd, 4th and so on.
		if bits.OnesCount64(s.journal.CountForeignABI()) > 1 {
			finding.Event = ""
		}
	}
	if !covered {
		return s.uncovered(ev, call.Call{})
	}
	return s.Refuse(ev, call.Call{}, finding)
}

func hazardFinding(kind intercept.HazardKind) gate.Finding {
	switch kind {
	case intercept.IOURing:
		return gate.Finding{Subject: "IoUringSetup", Event: "io_uring_denied", Reason: "io_uring denied"}
	case intercept.RawSocket:
		return gate.Finding{Subject: "RawSocketCreate", Event: "raw_socket_denied", Reason: "raw socket denied"}
	case intercept.KernelModule:
		return gate.Finding{Subject: "KernelModuleOp", Event: "kernel_module_op_denied", Reason: "kernel-module op denied"}
	case intercept.Kexec:
		return gate.Finding{Subject: "KexecLoad", Event: "kexec_load_denied", Reason: "kexec denied"}
	case intercept.ArchPrivileged:
		return gate.Finding{Subject: "ArchPrivilegedOp", Event: "arch_privileged_op_denied", Reason: "arch-privileged op denied"}
	case intercept.ForeignABI:
		return gate.Finding{Subject: "ForeignAbiSyscall", Event: "foreign_abi_syscall_denied", Reason: "foreign-ABI syscall denied"}
	case intercept.UntracedClone:
		return gate.Finding{Subject: "UntracedClone", Event: "untraced_clone_denied", Reason: "untraced clone denied"}
	default:
		return gate.Finding{Subject: "TerminalInput", Event: "terminal_input_denied", Reason: "typing into a terminal denied"}
	}
}

func (s *Session) uncovered(ev *intercept.Event, c call.Call) intercept.Verdict {
	return s.Pass(ev, c, "coverage category disabled")
}

func (s *Session) installFilter(ev *intercept.Event, op intercept.InstallFilter) intercept.Verdict {
	const subject = "SeccompInstall"
	switch coverage := &s.config.Supervisor.Coverage; {
	case op.Listener && coverage.DenySelfSeccompNotify:
		return s.Refuse(ev, call.Call{}, gate.Finding{Subject: subject, Event: "self_seccomp_notify_denied", Reason: "self seccomp NEW_LISTENER denied"})
	case coverage.ObserveSelfSeccompFilter:
		return s.Note(ev, call.Call{}, gate.Finding{Subject: subject, Event: "self_seccomp_filter_observed", Reason: "self seccomp filter installed"})
	}
	return s.Pass(ev, call.Call{}, "not security-relevant")
}

func (s *Session) crossProcess(ev *intercept.Event, op intercept.CrossProcess) intercept.Verdict {
	c := call.Call{Type: call.CrossProcessAccess, Op: operationName(ev), TargetPID: uint32(op.PID)}
	switch {
	case op.Exists && s.fence.Protects(op.PID):
		return s.Refuse(ev, c, gate.Finding{Event: "self_protection_denied", Reason: "access to grith's own process denied — self-protection"})
	case !s.config.Supervisor.Coverage.Category2CrossProcess:
		return s.uncovered(ev, c)
	case op.InTree:
		return s.Note(ev, c, gate.Finding{Event: "cross_process_intree_allowed", Reason: "cross-process in-tree"})
	case !op.Exists:
		return s.Note(ev, c, gate.Finding{Event: "cross_process_dead_target_allowed", Reason: "cross-process dead target"})
	}
	return s.Judge(gate.Request{Event: ev, Call: c}, gate.Plain)
}

func (s *Session) chown(ev *intercept.Event, op intercept.Chown) intercept.Verdict {
	c := call.Call{Type: call.OwnershipChange, Target: op.Path.Name, NewUID: int64(op.UID), NewGID: int64(op.GID)}
	touch := paths.Touch{Path: op.Path.Name, Operations: paths.Write}
	if finding, refused := s.refuses(touch, touch); refused {
		return s.Refuse(ev, c, finding)
	}
	if !s.config.Supervisor.Coverage.Category2Proxy {
		return s.uncovered(ev, c)
	}
	return s.Judge(gate.Request{Event: ev, Call: c}, gate.Plain)
}

func (s *Session) mount(ev *intercept.Event, op intercept.Mount) intercept.Verdict {
	c := call.Call{Type: call.FilesystemMutation, Op: operationName(ev), Source: op.Source, Target: op.Target, FSType: op.FSType}
	if !s.config.Supervisor.Coverage.Category2Proxy {
		return s.uncovered(ev, c)
	}
	if reason := s.fence.Refuses(paths.Touch{Path: op.Target, Operations: paths.Write}); reason != "" {
		return s.Refuse(ev, c, gate.Finding{Event: "self_protection_denied", Reason: reason})
	}
	return s.Judge(gate.Request{Event: ev, Call: c}, gate.Plain)
}

func (s *Session) namespace(ev *intercept.Event, op intercept.Namespace) intercept.Verdict {
	c := call.Call{Type: call.NamespaceOp, Syscall: ev.Syscall, Flags: op.Flags}
	if !s.config.Supervisor.Coverage.Category3Namespace {
		return s.uncovered(ev, c)
	}
	if program, _ := ev.Executable(); slices.Contains(s.profile.NamespaceUsers, program) && s.allowlist.ExecRoot(program) != "" {
		return s.Pass(ev, c, "namespace_users carveout")
	}
	return s.Judge(gate.Request{Event: ev, Call: c}, gate.Plain)
}

func operationName(ev *intercept.Event) string { return strings.ReplaceAll(ev.Syscall, "_", "") }

// yamaScope returns the kernel's ptrace restriction, or "" where it has none.
func yamaScope() string {
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
	return strings.TrimSpace(string(scope))
}
