// Package forensics owns the JSONL trace that `exec --trace-syscalls-jsonl`
// writes and `profile audit` reads.
package forensics

// Version is written on every record. A record without one is version 1.
const Version = 1

// Record is one line of a trace. An event is a "captured" record followed by
// records of later stages that carry the same EventID.
type Record struct {
	Version   int    `json:"trace_version"`
	EventID   string `json:"event_id"`
	Timestamp string `json:"timestamp"`
	SessionID string `json:"session_id"`
	RootPID   int    `json:"root_pid"`
	PID       int    `json:"pid"`
	TID       int    `json:"tid"`
	PPID      int    `json:"ppid,omitempty"`

	Stage          string   `json:"stage"`
	Decision       string   `json:"decision,omitempty"`
	Score          *float64 `json:"score,omitempty"`
	DecisionReason string   `json:"decision_reason,omitempty"`

	SyscallNumber int    `json:"raw_syscall_nr"`
	SyscallName   string `json:"raw_syscall_kind"`
	Call          string `json:"tool_call_type,omitempty"`

	Executable string            `json:"exe_path,omitempty"`
	Argv       []string          `json:"argv"`
	Cwd        string            `json:"cwd,omitempty"`
	Comm       string            `json:"comm,omitempty"`
	Env        map[string]string `json:"env,omitempty"`

	Subject
}

// Subject is what a call acts on.
type Subject struct {
	Kind          string   `json:"event_kind,omitempty"`
	Path          string   `json:"path,omitempty"`
	SecondPath    string   `json:"path_canonical,omitempty"` // a rename's or link's new name
	Domain        string   `json:"domain,omitempty"`
	Address       string   `json:"address,omitempty"`
	Port          uint16   `json:"port,omitempty"`
	SpawnPath     string   `json:"spawn_path,omitempty"`
	SpawnArgv     []string `json:"spawn_argv,omitempty"`
	ListenAddress string   `json:"listen_address,omitempty"`
	ListenPort    uint16   `json:"listen_port,omitempty"`
	DNSName       string   `json:"dns_name,omitempty"`
	DNSQueryType  string   `json:"dns_query_type,omitempty"`
}
