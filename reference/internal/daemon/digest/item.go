// Package digest owns the review queue: calls that scored between the thresholds and wait for a person's answer.
package digest

import (
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/database"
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

func (s Status) validate() error {
	if !slices.Contains([]Status{Pending, Approved, Denied, Expired, Escalated}, s) {
		return fmt.Errorf("%w: status %q is not pending, approved, denied, expired or escalated", ErrInvalid, s)
	}
	return nil
}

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
	ID                uuid.UUID     `json:"id"`
	CreatedAt         time.Time     `json:"created_at"`
	SessionID         uuid.UUID     `json:"session_id,omitzero"`
	ToolCallType      string        `json:"tool_call_type"`    // "FileRead"
	ArgumentsSummary  string        `json:"arguments_summary"` // "/home/u/.ssh/config"
	DecisionReason    string        `json:"decision_reason,omitempty"`
	CompositeScore    float64       `json:"composite_score"`
	Severity          string        `json:"severity"` // follows from the score
	FilterBreakdown   []FilterScore `json:"filter_breakdown"`
	TaskContext       *string       `json:"task_context"`
	PluginID          string        `json:"plugin_id"`
	Status            Status        `json:"status"`
	ReviewedAt        *time.Time    `json:"reviewed_at"`
	ReviewAction      *string       `json:"review_action"`
	ReviewerNotes     *string       `json:"reviewer_notes"`
	InformationalOnly bool          `json:"informational_only"` // the session settled the call itself; nothing waits
	EscalatedAt       *time.Time    `json:"escalated_at"`
	EscalatedBy       *string       `json:"escalated_by"`
}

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
		Severity:         severityOf(score),
		FilterBreakdown:  []FilterScore{},
		PluginID:         pluginID,
		Status:           Pending,
	}
}

// Redact passes every text that may quote the call through redact.
func (item *Item) Redact(redact func(string) string) {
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

func (item *Item) validate() error {
	if err := database.CheckTime(item.CreatedAt); err != nil {
		return fmt.Errorf("%w: created_at %w", ErrInvalid, err)
	}
	return item.Status.validate()
}

func severityOf(score float64) string {
	switch {
	case score < 4.0:
		return "low"
	case score < 5.5:
		return "medium"
	case score < 7.0:
		return "high"
	}
	return "critical"
}
