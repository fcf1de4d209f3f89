package client

import (
	"context"
	"net/http"

	"grith-conformance/reference/internal/daemon/learned"
)

// Observe reports a reviewer's answer to the learned table. One with no keys teaches nothing and is not sent.
func (c *Client) Observe(ctx context.Context, observation learned.Observation) error {
	if len(observation.Keys) == 0 {
		return nil
	}
	return c.Do(ctx, http.MethodPost, "/api/reputation/observe", observation, nil)
}

// ReputationTable fetches the learned table.
func (c *Client) ReputationTable(ctx context.Context) (map[string]learned.Entry, error) {
	var dump learned.Dump
	if err := c.Do(ctx, http.MethodGet, "/api/reputation/table", nil, &dump); err != nil {
		return nil, err
	}
	return dump.Entries()
}

// ResetReputation forgets one profile's entries, or all of them for a nil profile.
func (c *Client) ResetReputation(ctx context.Context, profile *string) error {
	return c.Do(ctx, http.MethodPost, "/api/reputation/reset", learned.ResetRequest{Profile: profile}, nil)
}
