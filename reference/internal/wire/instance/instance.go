// Package instance owns how a daemon makes itself known and how a command finds it: the lock,
// the pid file, daemon.json, the token files, and the health report.
package instance

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/plumbing/process"
	"grith-conformance/reference/internal/wire/version"
)

const identityFormat = 1

// Identity is the content of daemon.json.
type Identity struct {
	InstanceID      string `json:"instance_id"`
	PID             int    `json:"pid"`
	Port            int    `json:"port"`
	Version         string `json:"version"`
	ProtocolVersion int    `json:"protocol_version"`
	AuditPath       string `json:"audit_path"`

	// The rest is ours: grith writes none of it.
	Format         int    `json:"format"`
	Implementation string `json:"implementation"`
	StartedTicks   uint64 `json:"started_ticks"`
	Certificate    string `json:"tls_cert_path,omitempty"`
}

// Record is what the files say of a daemon. They may be stale, or another implementation's.
type Record struct {
	// PID and Port come from the pid file, and are zero unless it names a live process.
	PID, Port int
	// Identity is zero unless a build of this program wrote it and still runs.
	Identity Identity
	// Process is the daemon that Identity describes. No other process is ever signalled.
	Process process.Process
}

// Read reads the pid file and daemon.json. What is missing, garbled or stale reads as zero.
func Read(paths config.Paths) (Record, error) {
	var record Record
	if text, err := os.ReadFile(paths.PIDFile()); err == nil {
		if pid, port, ok := parsePIDFile(string(text)); ok && process.Find(pid).PID != 0 {
			record.PID, record.Port = pid, port
		}
	}
	var identity Identity
	if text, err := os.ReadFile(paths.Identity()); err == nil {
		_ = json.Unmarshal(text, &identity) // a garbled file identifies nothing
	}
	daemon := process.Process{PID: identity.PID, Started: identity.StartedTicks}
	if identity.Implementation != version.Implementation || !daemon.Alive() {
		return record, nil
	}
	if identity.Format > identityFormat {
		return record, fmt.Errorf("%s has format %d, and this build reads only format %d: stop that daemon (PID %d) with the newer %s",
			paths.Identity(), identity.Format, identityFormat, identity.PID, version.Implementation)
	}
	record.Identity, record.Process = identity, daemon
	return record, nil
}

// Named reports whether the pid file names a running daemon of ours.
func (r Record) Named() bool { return r.PID != 0 && r.PID == r.Process.PID }

func parsePIDFile(text string) (pid, port int, ok bool) {
	_, err := fmt.Sscan(text, &pid, &port)
	return pid, port, err == nil && pid > 0 && port > 0 && port < 1<<16
}

// ReadToken returns a token file's content without what an editor may have put around it, or
// nothing if the file cannot be read.
func ReadToken(path string) string {
	text, _ := os.ReadFile(path)
	return strings.Trim(string(text), "\uFEFF \t\r\n")
}

// Self returns a command that runs this program with the same configuration, in a session of
// its own and with no standard streams.
func Self(cfg *config.Config, args ...string) (*exec.Cmd, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	flags := []string{"--log-level", cfg.General.LogLevel}
	if cfg.ExplicitFile != "" {
		flags = append(flags, "--config", cfg.ExplicitFile)
	}
	cmd := exec.Command(program, append(flags, args...)...)
	cmd.Args[0] = os.Args[0] // which its hints name
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd, nil
}
