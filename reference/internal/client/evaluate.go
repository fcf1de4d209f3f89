package client

import (
	"context"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/wire"
)

// Evaluation is the daemon's decision on a call.
type Evaluation struct {
	scoring.Decision
	// Contained says that the session is contained until it ends.
	Contained bool
	// Watched says that a live stream is open, so the call is worth announcing.
	Watched bool
}

// Evaluate scores a call, starting the daemon again if it has died. On an error the caller must
// deny the call.
func (c *Client) Evaluate(ctx context.Context, toScore *call.Context) (Evaluation, error) {
	var answer wire.Evaluation
	request := wire.EvaluateRequest{Context: toScore, Brief: true}
	if err := c.doOrRevive(ctx, wire.Evaluate, request, &answer); err != nil {
		return Evaluation{}, err
	}
	decision, err := answer.Decision()
	return Evaluation{Decision: decision, Contained: answer.Contained, Watched: answer.Watched}, err
}
