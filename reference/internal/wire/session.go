package wire

import (
	"github.com/google/uuid"
)

// Stats counts a session's calls. Allowed, queued and denied add up to the calls that were scored.
type Stats struct {
	Intercepted      uint64 `json:"total_intercepted"`
	Allowed          uint64 `json:"total_allowed"`
	Queued           uint64 `json:"total_queued"`
	Denied           uint64 `json:"total_denied"`
	FilteredNoise    uint64 `json:"total_filtered_noise"`
	ForeignABIDenied uint64 `json:"foreign_abi_denied"`
}

// Scored counts the calls that were scored.
func (s Stats) Scored() uint64 { return s.Allowed + s.Queued + s.Denied }

// Snapshot is what a supervisor says of its session, at the start and in each heartbeat.
type Snapshot struct {
	ID              uuid.UUID `json:"id"`
	ToolName        string    `json:"tool_name"`
	RootPID         int       `json:"root_pid"`
	ProfileName     string    `json:"profile_name,omitempty"`
	ProjectName     string    `json:"project_name,omitempty"`
	CWD             string    `json:"cwd,omitempty"`
	TTY             string    `json:"tty,omitempty"`
	ProcessTreePIDs []int     `json:"process_tree_pids,omitempty"`
	Stats           Stats     `json:"stats"`

	// SupervisorPID is ours: by it the daemon recognises a session that it launched itself.
	SupervisorPID int `json:"supervisor_pid,omitempty"`
	// ListedOnly marks an entry that nothing intercepts. Ending it signals no process.
	ListedOnly bool `json:"-"`
}

// SessionSummary is a session as lists show it.
type SessionSummary struct {
	ID                  uuid.UUID `json:"id"`
	ToolName            string    `json:"tool_name"`
	ProjectName         string    `json:"project_name,omitempty"`
	CWD                 string    `json:"cwd,omitempty"`
	TTY                 string    `json:"tty,omitempty"`
	RootPID             int       `json:"root_pid"`
	UptimeSeconds       int64     `json:"uptime_seconds"`
	LastActivitySeconds int64     `json:"last_activity_seconds"`
	Stats               Stats     `json:"stats"`
	// ContainmentRemainingSeconds is zero unless a containment window is open.
	ContainmentRemainingSeconds int64 `json:"containment_remaining_seconds,omitempty"`
}

// SessionDetail is one session with its processes.
type SessionDetail struct {
	SessionSummary
	ProcessTreePIDs []int `json:"process_tree_pids"`
}

// SessionList is the answer of both session lists.
type SessionList struct {
	Sessions []SessionSummary `json:"sessions"`
	Total    int              `json:"total"`
}

// Termination is the answer to a kill.
type Termination struct {
	ID                  uuid.UUID `json:"id"`
	Status              string    `json:"status"`
	ToolName            string    `json:"tool_name"`
	FinalStats          Stats     `json:"final_stats"`
	InterceptionStopped bool      `json:"interception_stopped"`
}

// Pruned is the answer to a request to drop dead sessions.
type Pruned struct {
	Reaped    int `json:"reaped"`
	Remaining int `json:"remaining"`
}

// ReservationRequest asks for a seat before the tool is spawned.
type ReservationRequest struct {
	ToolName    string `json:"tool_name"`
	ProfileName string `json:"profile_name,omitempty"`
}

// Reservation is a seat that is held for a while.
type Reservation struct {
	ID               uuid.UUID `json:"reservation_id"`
	ExpiresInSeconds int       `json:"expires_in_seconds"`
}

// Inventory lists the binaries that a session pinned by hash when it started.
type Inventory struct {
	Scope        uuid.UUID      `json:"scope"`
	Entries      []PinnedBinary `json:"entries"`
	TotalScanned int            `json:"total_scanned"`
	Truncated    bool           `json:"truncated"`
}

// PinnedBinary is one entry of an Inventory.
type PinnedBinary struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// SessionLimit says that every seat is taken.
type SessionLimit struct {
	Tier   string `json:"tier"`
	Limit  int    `json:"current_limit"`
	Active int    `json:"active_sessions"`
}

func (e *SessionLimit) Error() string { return "session limit reached" }
