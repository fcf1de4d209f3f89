package call

import (
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
)

// Context is a call with who made it and when: what the filters are given, and
// what the supervisor sends to the daemon.
type Context struct {
	ID             uuid.UUID `json:"id"`
	Timestamp      time.Time `json:"timestamp"`
	PluginID       string    `json:"plugin_id"`
	Call           Call      `json:"call_type"`
	Arguments      Arguments `json:"arguments"`
	SessionID      uuid.UUID `json:"session_id"`
	TaskContext    *string   `json:"task_context"`
	SequenceNumber uint64    `json:"call_sequence_number"`
	SourceTaint    Taint     `json:"source_taint"`
	ProfileName    string    `json:"profile_name,omitempty"`
	ConversationID string    `json:"conversation_id,omitempty"`
	// SessionScope is uuid.Nil when the caller gave none.
	SessionScope        uuid.UUID            `json:"session_scope,omitzero"`
	SpawnProvenance     *SpawnProvenance     `json:"spawn_provenance,omitempty"`
	ListenerPolicyMatch *ListenerPolicyMatch `json:"listener_policy_match,omitempty"`
	// BindProtocol is set for the bind of an IP socket.
	BindProtocol Protocol `json:"bind_protocol,omitempty"`
	// BySSH is set by the daemon, and by no caller, for a connect that it has found to be ssh's.
	BySSH bool `json:"-"`
}

// IsSystemSSH reports whether an executable is at one of the places where ssh is installed.
func IsSystemSSH(path string) bool {
	return path == "/usr/bin/ssh" || path == "/usr/local/bin/ssh" || path == "/bin/ssh"
}

// Protocol is a transport over IP.
type Protocol string

// The protocols that a listener can have.
const (
	TCP Protocol = "tcp"
	UDP Protocol = "udp"
)

// NewContext returns the context of a call made now, with a fresh id.
func NewContext(pluginID string, session uuid.UUID, c Call, arguments Arguments) *Context {
	return &Context{
		ID: uuid.New(), Timestamp: time.Now().UTC(), PluginID: pluginID,
		Call: c, Arguments: arguments, SessionID: session, SessionScope: session,
	}
}

// Validate reports a decoded context that lacks what scoring needs.
func (c *Context) Validate() error {
	switch {
	case c.Call.Type == "":
		return errors.New("missing field `call_type`")
	case c.Timestamp.IsZero():
		return errors.New("missing field `timestamp`")
	}
	return nil
}

// Taint is how sensitive the data behind a call is. Levels are ordered.
type Taint uint8

// The taint levels.
const (
	TaintNone Taint = iota
	TaintLow
	TaintMedium
	TaintHigh
)

func (t Taint) String() string { return [...]string{"None", "Low", "Medium", "High"}[t] }

// MarshalText writes the level's name.
func (t Taint) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a level's name.
func (t *Taint) UnmarshalText(text []byte) error {
	for level := range TaintHigh + 1 {
		if level.String() == string(text) {
			*t = level
			return nil
		}
	}
	return fmt.Errorf("unknown taint level %q, expected None, Low, Medium or High", text)
}

// SpawnProvenance is what the supervisor knows of a spawned binary.
type SpawnProvenance struct {
	CanonicalPath        string                 `json:"canonical_path"`
	SHA256               string                 `json:"sha256"`
	OwnerUID             uint32                 `json:"owner_uid"`
	OwnerGID             uint32                 `json:"owner_gid"`
	Mode                 uint32                 `json:"mode"`
	ComponentWritability []ComponentWritability `json:"component_writability"`
	// MatchedRoutineRoot is set only if the binary lies under a routine root of
	// the profile and still has the hash pinned when the session began.
	MatchedRoutineRoot string `json:"matched_routine_root,omitempty"`
	IsOutboundCapable  bool   `json:"is_outbound_capable"`
}

// ComponentWritability says who could replace one component of a binary's path.
type ComponentWritability struct {
	Path                 string `json:"path"`
	OwnerUID             uint32 `json:"owner_uid"`
	OtherWritable        bool   `json:"other_writable"`
	GroupWritableNonRoot bool   `json:"group_writable_non_root"`
	WorldWritable        bool   `json:"world_writable"`
}

// Unsafe reports whether someone other than the owner or root may write there.
func (c ComponentWritability) Unsafe() bool {
	return c.OtherWritable || c.GroupWritableNonRoot || c.WorldWritable
}

// ListenerPolicyMatch is the entry of a profile's listener policy that a bind matched.
type ListenerPolicyMatch struct {
	AllowClamp bool   `json:"allow_clamp"`
	Desc       string `json:"desc,omitempty"`
}
