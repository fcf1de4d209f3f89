package wire

import (
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring"
)

// Status is where an item stands.
type Status string

// Pending and Escalated are open; the others are final.
const (
	Pending   Status = "pending"
	Approved  Status = "approved"
	Denied    Status = "denied"
	Expired   Status = "expired"
	Escalated Status = "escalated"
)

// Open reports whether an item in this state still waits for an answer.
func (s Status) Open() bool { return s == Pending || s == Escalated }

// Review actions, as stored for the waiting supervisor to read. A scoped answer is stored as JSON instead.
const (
	ActionApprove         = "approve"
	ActionDeny            = "deny"
	ActionLearn           = "learn"             // from the API
	ActionApproveAndLearn = "approve_and_learn" // from the supervisor's own prompt
	ActionUnlockEgress    = "unlock_egress"
	ActionDenyTerminate   = "deny_and_terminate"
	ActionAllowAlways     = "allow_always"
	ActionTimeout         = "auto_deny_timeout"
	ActionClear           = "clear"
)

// Item is one queued call, in the shape that the API carries.
type Item struct {
	ID                uuid.UUID     `json:"id" api:"required"`
	CreatedAt         time.Time     `json:"created_at" api:"required"`
	SessionID         uuid.UUID     `json:"session_id,omitzero"`
	ToolCallType      string        `json:"tool_call_type" api:"required"`    // "FileRead"
	ArgumentsSummary  string        `json:"arguments_summary" api:"required"` // "/home/u/.ssh/config"
	DecisionReason    string        `json:"decision_reason,omitempty"`
	CompositeScore    float64       `json:"composite_score" api:"required"`
	Severity          string        `json:"severity"` // follows from the score
	FilterBreakdown   []FilterScore `json:"filter_breakdown" api:"required"`
	TaskContext       *string       `json:"task_context"`
	PluginID          string        `json:"plugin_id" api:"required"`
	Status            Status        `json:"status" api:"required"`
	ReviewedAt        *time.Time    `json:"reviewed_at"`
	ReviewAction      *string       `json:"review_action"`
	ReviewerNotes     *string       `json:"reviewer_notes"`
	InformationalOnly bool          `json:"informational_only" api:"required"` // the session settled the call itself; nothing waits
	EscalatedAt       *time.Time    `json:"escalated_at"`
	EscalatedBy       *string       `json:"escalated_by"`
	ItemAdditions
}

// ItemAdditions are the fields of an item that grith lacks.
type ItemAdditions struct {
	// Call is absent if it holds a secret or is very long, and then no rule can be made of it.
	Call *call.Call `json:"call,omitempty"`
	// Hold is set by a supervisor that waits for the answer.
	Hold *Hold `json:"hold,omitempty"`
	// ReviewedBy says where the answer was given.
	ReviewedBy string `json:"reviewed_by,omitempty"`
	// Repeats counts the earlier informational items for the same call, whose place this one took.
	Repeats int `json:"repeats,omitempty"`
}

// Hold describes a call that waits.
type Hold struct {
	Process  string    `json:"process"`
	PID      int       `json:"pid"`
	Deadline time.Time `json:"deadline"`
	// Rules are what Learn would save. With none, no answer outlasts the session.
	Rules []string `json:"rules,omitempty"`
}

// Where an answer can be given.
const (
	ByTerminal    = "terminal"
	ByDashboard   = "dashboard"
	ByCommandLine = "cli"
	ByAPI         = "api"
)

// CanKeep reports whether Learn and AllowAlways would do what they say. Of another client's item, that is not known.
func (item *Item) CanKeep() bool { return item.Hold == nil || len(item.Hold.Rules) > 0 }

// FilterScore is what one filter added to an item's score.
type FilterScore struct {
	FilterName string  `json:"filter_name"`
	Score      float64 `json:"score"`
	RuleID     string  `json:"rule_id"`
	Message    string  `json:"message"`
}

// Answer decides an item.
type Answer struct {
	Status Status  `json:"status"`
	Action *string `json:"review_action,omitempty"`
	Notes  *string `json:"reviewer_notes,omitempty"`
	By     string  `json:"reviewed_by,omitempty"` // ours
}

// NewItem starts a pending item for a call that was queued just now.
func NewItem(session uuid.UUID, pluginID, callType, summary string, score float64) Item {
	return Item{
		ID:               uuid.New(),
		CreatedAt:        time.Now().UTC(),
		SessionID:        session,
		ToolCallType:     callType,
		ArgumentsSummary: summary,
		CompositeScore:   score,
		Severity:         SeverityOf(score),
		FilterBreakdown:  []FilterScore{},
		PluginID:         pluginID,
		Status:           Pending,
	}
}

// Redact passes every text that may quote the call through redact.
func (item *Item) Redact(redact func(string) string) {
	if c := item.Call; c != nil && (len(c.Detail()) > sentSummaryLimit || redact(c.Detail()) != c.Detail()) {
		item.Call = nil
	}
	if item.Hold != nil && item.Call == nil {
		item.Hold.Rules = nil
	}
	item.ToolCallType = redact(item.ToolCallType)
	item.ArgumentsSummary = redact(item.ArgumentsSummary)
	item.DecisionReason = redact(item.DecisionReason)
	if item.TaskContext != nil {
		*item.TaskContext = redact(*item.TaskContext)
	}
	for i := range item.FilterBreakdown {
		item.FilterBreakdown[i].Message = redact(item.FilterBreakdown[i].Message)
	}
}

// SeverityOf labels the score of an item.
func SeverityOf(score float64) string { return strings.ToLower(string(scoring.PriorityOf(score))) }

// Verb is one of the answers that a person can give.
type Verb struct {
	Name        string // the last segment of its route
	Status      Status
	Action      string
	ErrorCode   string
	Reply       string // the API's `status`, where that is not the stored one
	NamesAction bool   // whether the API's answer has an `action`
}

// The verbs.
var (
	Approve       = Verb{Name: "approve", Status: Approved, Action: ActionApprove, ErrorCode: "REVIEW_ERROR"}
	Deny          = Verb{Name: "deny", Status: Denied, Action: ActionDeny, ErrorCode: "REVIEW_ERROR"}
	Learn         = Verb{Name: "learn", Status: Approved, Action: ActionLearn, ErrorCode: "REVIEW_ERROR", Reply: "learned"}
	Escalate      = Verb{Name: "escalate", Status: Escalated, ErrorCode: "ESCALATE_ERROR"}
	UnlockEgress  = Verb{Name: "unlock-egress", Status: Approved, Action: ActionUnlockEgress, ErrorCode: "UNLOCK_EGRESS_ERROR", NamesAction: true}
	DenyTerminate = Verb{Name: "deny-terminate", Status: Denied, Action: ActionDenyTerminate, ErrorCode: "DENY_TERMINATE_ERROR", NamesAction: true}
	AllowAlways   = Verb{Name: "allow-always", Status: Approved, Action: ActionAllowAlways, ErrorCode: "ALLOW_ALWAYS_ERROR", NamesAction: true}
)

// A Warning is the error of an answer that was stored, but does less than its verb promises.
type Warning string

func (w Warning) Error() string { return string(w) }

// Reviewed is the answer of the routes that review an item.
type Reviewed struct {
	Status              string    `json:"status"`
	ID                  uuid.UUID `json:"id"`
	Action              string    `json:"action,omitempty"`
	ContainmentReleased *bool     `json:"containment_released,omitempty"`
	Warning             Warning   `json:"warning,omitempty"`
}

// ErrWrongState says that an item was answered before, or holds no call.
var ErrWrongState = errors.New("digest item cannot take this answer")
