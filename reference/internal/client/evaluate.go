package client

import (
	"context"
	"net/http"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/policy"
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

// InstallPolicy has the session scored by p, by this daemon and by any that takes its place. It must come before the
// session's first call.
func (c *Client) InstallPolicy(ctx context.Context, session uuid.UUID, p *policy.Policy) error {
	c.policy = p
	return c.sendPolicy(ctx, session)
}

func (c *Client) sendPolicy(ctx context.Context, session uuid.UUID) error {
	return c.doOrRevive(ctx, wire.For(wire.InstallPolicy, session), c.policy, nil)
}

// Evaluate scores a call, starting the daemon again if it has died. On an error the caller must
// deny the call.
func (c *Client) Evaluate(ctx context.Context, toScore *call.Context) (Evaluation, error) {
	var answer wire.Evaluation
	request := wire.EvaluateRequest{Context: toScore, Observations: c.unreported.take(), Brief: true, OwnPolicy: c.policy != nil}
	err := c.doOrRevive(ctx, wire.Evaluate, request, &answer)
	if HasStatus(err, http.StatusConflict) { // a new daemon
		if err = c.sendPolicy(ctx, toScore.SessionID); err == nil {
			err = c.doOrRevive(ctx, wire.Evaluate, request, &answer)
		}
	}
	if err != nil {
		return Evaluation{}, err
	}
	decision, err := answer.Decision()
	return Evaluation{Decision: decision, Contained: answer.Contained, Watched: answer.Watched}, err
}
