package client

import (
	"errors"
	"fmt"

	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/wire/version"
)

// Refusal says why no session may start. A command prints Explanation, then fails with the error.
type Refusal struct {
	Code string
	// Explanation is several lines with a remedy, and no final newline.
	Explanation string
}

const codeServerDisabled = "server_disabled"

func (r *Refusal) Error() string {
	if r.Code == codeServerDisabled {
		return "server.enabled = false — no supervised session was started"
	}
	return "daemon not ready (" + r.Code + ") — no supervised session was started"
}

const (
	untrusted  = "Grith could not establish a trusted connection to the local daemon.\n"
	notStarted = "\n\nNo supervised session was started"
	restart    = "Run: grith dashboard restart\nThen retry the command."

	// NotOursAdvice is for a daemon that shares our paths but is another implementation's.
	NotOursAdvice = "That daemon is not " + version.Implementation + "'s, so it is left alone. To run beside it, give " + version.Implementation +
		" a port (server.port or GRITH_SERVER_PORT) and a HOME of its own."
)

func refuse(code, cause, remedy string) *Refusal {
	return &Refusal{Code: code, Explanation: cause + notStarted + ".\n" + version.Hint(remedy)}
}

func serverDisabled() *Refusal {
	return refuse(codeServerDisabled,
		"Supervised execution requires the local Grith daemon, but `server.enabled` is false in your configuration.",
		"Run: grith config set server.enabled true")
}

func spawnFailed(cause error) *Refusal {
	remedy := "Check that the grith binary is executable and try: grith dashboard start"
	if _, ran := errors.AsType[printedError](cause); ran {
		remedy = "Put that right and try: grith dashboard start"
	}
	return refuse("spawn_failed", fmt.Sprintf("Grith could not start the local daemon.\n  %v", cause), remedy)
}

func (f Finding) foreignPort() *Refusal {
	return refuse("port_owned_by_foreign_process",
		fmt.Sprintf(untrusted+"Port %d is owned by a process that is not a Grith daemon.", f.Port()),
		"Free the port, or set a different one with `server.port` in your config.")
}

// Versions names the daemon's version and this program's, safe for a terminal.
func (f Finding) Versions() (daemon, own string) {
	daemon, own = f.Health.Versions()
	return printable.Line(daemon), own
}

func (f Finding) versionMismatch() *Refusal {
	remedy := restart
	if !f.Health.IsOurs() {
		remedy = NotOursAdvice
	}
	daemon, own := f.Versions()
	return refuse("version_mismatch",
		fmt.Sprintf(untrusted+"Found a Grith daemon on 127.0.0.1:%d running %s, but this CLI is %s.", f.Port(), daemon, own), remedy)
}

func (f Finding) tokenRejected() *Refusal {
	return refuse("token_rejected", fmt.Sprintf("Grith could not authenticate to the local daemon on 127.0.0.1:%d.", f.Port()), restart)
}

func (f Finding) notReady() *Refusal {
	return refuse("not_ready", fmt.Sprintf("The Grith daemon on 127.0.0.1:%d did not become ready within %v.", f.Port(), readyTimeout),
		"Check the daemon log, then run: grith dashboard restart")
}

// auditRefusal is nil while the daemon can record.
func (f Finding) auditRefusal() *Refusal {
	switch {
	case f.Health.AuditQuarantined != "":
		return &Refusal{Code: "audit_quarantined", Explanation: "The Grith daemon is running but its audit chain is quarantined:\n  " +
			printable.Line(f.Health.AuditQuarantined) + notStarted +
			" — a session whose decisions cannot be verifiably recorded is not a supervised session.\n" +
			version.Hint("Every audit record has been preserved unmodified.\nRun: grith audit diagnose")}
	case f.Health.AuditReadOnly != "":
		return &Refusal{Code: "audit_read_only", Explanation: "The Grith daemon is running but cannot write its audit database:\n  " +
			printable.Line(f.Health.AuditReadOnly) + notStarted +
			" — a session whose decisions cannot be recorded is not a supervised session.\n" +
			version.Hint("Run: grith daemon restart\nThen retry the command.")}
	}
	return nil
}
