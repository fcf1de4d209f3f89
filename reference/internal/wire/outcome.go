package wire

// Outcome is what became of a call that was not routine. The zero value denies.
type Outcome uint8

// The outcomes.
const (
	Unscored Outcome = iota // the daemon could not score it or take it for review
	AutoAllowed
	AutoDenied
	Forbidden // with no score, by a rule of the supervisor's
	LetThrough
	Unattended
	PersonApproved
	PersonApprovedDirectory
	PersonRefused
	PersonBlockedDirectory
	ApprovedBefore
	ApprovedForSession
	CoveredByAnswer
	RefusedBefore
	RefusedForSession
	InBlockedDirectory
)

// Spelling is how each log writes an outcome.
type Spelling struct {
	Allowed bool
	// Word goes in the syscall log and the audit record, Stage and Decision in the forensic trace.
	Word, Stage, Decision string
}

var spellings = [...]Spelling{
	Unscored:                {false, "auto-deny", "infrastructure_failure", "auto-deny"},
	AutoAllowed:             {true, "auto-allow", "proxy_scored", "auto-allow"},
	AutoDenied:              {false, "auto-deny", "proxy_scored", "auto-deny"},
	Forbidden:               {false, "auto-deny", "denied", "auto-deny"},
	LetThrough:              {true, "auto-allow-log", "proxy_scored", "auto-allow-log"},
	Unattended:              {false, "auto-deny-headless", "proxy_scored", "auto-deny-headless"},
	PersonApproved:          {true, "manual-allow", "approved", "manual-allow"},
	PersonApprovedDirectory: {true, "manual-allow", "scoped_allow_applied", "manual-allow"},
	PersonRefused:           {false, "manual-deny", "denied", "manual-deny"},
	PersonBlockedDirectory:  {false, "manual-deny", "scoped_deny_applied", "manual-deny"},
	ApprovedBefore:          {true, "approve-replay", "approve_replayed", "auto-allow"},
	ApprovedForSession:      {true, "control-socket-answer", "control_socket_answer_replayed", "auto-allow"},
	CoveredByAnswer:         {true, "auto-allow", "scope_drain_resolved", "auto-allow"},
	RefusedBefore:           {false, "deny-replay", "deny_replayed", "auto-deny"},
	RefusedForSession:       {false, "control-socket-answer", "control_socket_answer_replayed", "auto-deny"},
	InBlockedDirectory:      {false, "auto-deny", "scoped_deny_applied", "auto-deny"},
}

// Spelling looks the outcome up.
func (o Outcome) Spelling() Spelling { return spellings[o] }

// Allowed reports whether the call went ahead.
func (o Outcome) Allowed() bool { return spellings[o].Allowed }
