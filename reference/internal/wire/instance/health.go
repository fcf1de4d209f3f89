package instance

import "grith-conformance/reference/internal/wire/version"

// Health is the answer of GET /api/health: how a daemon introduces itself.
type Health struct {
	Status           string               `json:"status"`
	Version          string               `json:"version"`
	UptimeSeconds    int64                `json:"uptime_seconds"`
	Subsystems       map[string]Subsystem `json:"subsystems"`
	InstanceID       string               `json:"instance_id"`
	ProtocolVersion  int                  `json:"protocol_version"`
	AuditQuarantined string               `json:"audit_quarantined,omitempty"`
	AuditReadOnly    string               `json:"audit_read_only,omitempty"`
	// Implementation and Build are ours: grith sends neither.
	Implementation string `json:"implementation"`
	Build          string `json:"build"`
	// Command is ours too: what the dashboard's hints tell the user to type.
	Command string `json:"command"`
}

// Subsystem is the state of one part of the daemon.
type Subsystem struct {
	Status  string `json:"status"`
	Message string `json:"message,omitempty"`
}

// IsOurs reports whether the daemon is some build of this program.
func (h Health) IsOurs() bool { return h.Implementation == version.Implementation }

// IsThisBuild reports whether the daemon is exactly this program.
func (h Health) IsThisBuild() bool {
	return h.IsOurs() && h.Version == version.Grith() && h.Build == version.Build() && h.ProtocolVersion == version.Protocol
}

// Versions names the daemon's version and this program's, in enough detail to tell them apart.
func (h Health) Versions() (daemon, own string) {
	switch {
	case h.Version != version.Grith() || h.IsThisBuild():
		return h.Version, version.Grith()
	case h.IsOurs():
		return h.Version + " (build " + h.Build + ")", version.Grith() + " (build " + version.Build() + ")"
	}
	return h.Version, version.Grith() + " (" + version.Implementation + ")"
}
