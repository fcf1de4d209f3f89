package client

import (
	"context"

	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/reputation"
)

// Observe reports a reviewer's answer to the learned table. One with no keys teaches nothing and is not sent.
func (c *Client) Observe(ctx context.Context, observation reputation.Observation) error {
	if len(observation.Keys) == 0 {
		return nil
	}
	return c.Do(ctx, wire.Observe, observation, nil)
}

// ReputationTable fetches the learned table.
func (c *Client) ReputationTable(ctx context.Context) (map[string]reputation.Entry, error) {
	var dump reputation.Dump
	if err := c.Do(ctx, wire.ReputationTable, nil, &dump); err != nil {
		return nil, err
	}
	return dump.Entries()
}

// ResetReputation forgets one profile's entries, or all of them for a nil profile.
func (c *Client) ResetReputation(ctx context.Context, profile *string) error {
	return c.Do(ctx, wire.ResetReputation, reputation.ResetRequest{Profile: profile}, nil)
}
