// Package spawn says which of the programs that a tool starts are routine, and which
// would act for it outside supervision.
package spawn

import (
	"strings"
	"sync/atomic"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/delegation"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/protect"
	"grith-conformance/reference/internal/supervisor/provenance"
	"grith-conformance/reference/internal/wire"
)

// Judge decides the execs of one session. It is safe for concurrent use.
type Judge struct {
	Gate        *gate.Gate
	Protections *protect.Protections
	// Inventory holds the hashes of the programs under the exec roots, once they are taken.
	Inventory atomic.Pointer[provenance.Inventory]
	// Delegation is nil when delegating programs are not looked for.
	Delegation *delegation.Classifier
	Tethers    Tethers
}

// Decide answers an exec.
func (j *Judge) Decide(ev *intercept.Event, op intercept.Exec) intercept.Verdict {
	program := op.Path.Name
	request := gate.Request{Event: ev, Program: program, Call: call.Call{Type: call.ProcessSpawn, Command: program, Args: op.Args}}
	if !op.Path.Exists {
		// A search of $PATH tries each directory in turn.
		return j.Gate.Pass(ev, request.Call, wire.ReasonNonexistent)
	}
	cwd, _ := ev.Cwd()
	if !op.Loaded {
		j.Gate.Programs.Started(ev.PID, program, cwd, op.Args)
		j.Tethers.started(ev.PID, op)
	}
	removal := j.Protections.CheckSpawn(ev, op, cwd)
	request.Escalation = removal.Escalation
	var finding delegation.Finding
	if j.Delegation != nil {
		finding, _ = j.Delegation.Inspect(delegation.Spawn{Executable: program, Named: op.Typed, Argv: op.Args, Dir: cwd})
	}
	if finding.Reason != "" && !finding.Permitted {
		request.Escalation = gate.Escalation{Reason: finding.Reason, Stage: finding.Stage, Approval: program + "\x00" + strings.Join(op.Args, "\x00")}
	}
	if j.Gate.Shortcut(&request) {
		return intercept.Allow()
	}
	request.Discount = j.discount(op, cwd)
	request.Provenance = j.Inventory.Load().Describe(program, j.Gate.Allowlist.ExecRoot(program), op.Args[min(1, len(op.Args)):])
	return j.Gate.Judge(request, func(allowed bool) intercept.Verdict {
		if removal.Answered != nil {
			removal.Answered(allowed)
		}
		if !allowed && finding.Kill {
			return intercept.Kill()
		}
		return gate.Plain(allowed)
	})
}
