package journal

import (
	"time"

	"github.com/google/uuid"
)

// frameText keeps a frame well below the size that the daemon accepts.
const frameText = 2048

// Frame holds what all of a session's WebSocket frames have in common.
type Frame struct {
	Session   uuid.UUID `json:"session_id"`
	Tool      string    `json:"tool_name"`
	Call      string    `json:"call_type"`
	PluginID  string    `json:"plugin_id"`
	Score     float64   `json:"score"`
	Action    string    `json:"action"`
	Reason    string    `json:"reason"`
	Timestamp time.Time `json:"timestamp"`
}

type evaluationFrame struct {
	Frame
	Type           string        `json:"type"`
	Project        string        `json:"project_name"`
	CallID         string        `json:"call_id"`
	CompositeScore float64       `json:"composite_score"`
	Milliseconds   float64       `json:"evaluation_time_ms"`
	Filters        []filterScore `json:"filter_results"`
}

type filterScore struct {
	Name  string  `json:"filter_name"`
	Score float64 `json:"score"`
}

type ruleFrame struct {
	Frame
	Type string `json:"type"`
}

func (c *Case) frame(action, subject string, score float64, reason string) Frame {
	j := c.journal
	return Frame{j.Session, j.Tool, Excerpt(subject, frameText), j.PluginID(), score, action, Excerpt(reason, frameText), time.Now().UTC()}
}
