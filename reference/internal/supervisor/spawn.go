package supervisor

import (
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/delegation"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/memory"
)

// spawn answers an exec.
func (s *Session) spawn(ev *intercept.Event, op intercept.Exec) intercept.Verdict {
	program := op.Path.Name
	request := gate.Request{Event: ev, Call: call.Call{Type: call.ProcessSpawn, Command: program, Args: op.Args}}
	if !op.Path.Exists {
		// A search of $PATH tries each directory in turn.
		return s.Pass(ev, request.Call, "nonexistent path")
	}
	then := gate.Plain
	if finding, delegates := s.delegates(ev, op); delegates {
		if !finding.Permitted {
			request.Escalation = gate.Escalation{
				Reason: finding.Reason, Stage: finding.Stage, Approval: program + "\x00" + strings.Join(op.Args, "\x00"),
			}
		}
		if finding.Kill {
			then = allowOrKill
		}
	}
	grant := memory.ExecGrant + memory.Grant(program)
	if request.Escalation.Reason == "" && !s.Contained() && (s.allowlist.CoversProgram(program) || s.memory.Has(grant)) {
		return s.pass(ev, &request.Call, journal.Allowlisted(journal.Spawns))
	}
	return s.try(&trial{
		Request:    request,
		grants:     []memory.Grant{grant},
		provenance: s.inventory.Load().Describe(program, s.allowlist.ExecRoot(program), op.Args[min(1, len(op.Args)):]),
	}, then)
}

func (s *Session) delegates(ev *intercept.Event, op intercept.Exec) (delegation.Finding, bool) {
	if s.delegation == nil {
		return delegation.Finding{}, false
	}
	cwd, _ := ev.Cwd()
	return s.delegation.Inspect(delegation.Spawn{Executable: op.Path.Name, Named: op.Typed, Argv: op.Args, Dir: cwd})
}

func allowOrKill(allowed bool) intercept.Verdict {
	if allowed {
		return intercept.Allow()
	}
	return intercept.Kill()
}
