package client

import (
	"context"
	"fmt"
	"net/http"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/daemon/digest"
)

const itemsPath = "/api/ipc/digest/items"

// Ingest adds at most audit.MaxBatch records to the audit log, all or none.
func (c *Client) Ingest(ctx context.Context, records []audit.Record) error {
	return c.Do(ctx, http.MethodPost, "/api/ipc/audit/ingest-batch", map[string][]audit.Record{"records": records}, nil)
}

// QueueItem puts a call in the review queue.
func (c *Client) QueueItem(ctx context.Context, item digest.Item) error {
	return c.Do(ctx, http.MethodPost, itemsPath, map[string]digest.Item{"item": item}, nil)
}

// Item reads a queued call as it now stands.
func (c *Client) Item(ctx context.Context, id uuid.UUID) (item digest.Item, err error) {
	err = c.Do(ctx, http.MethodGet, itemsPath+"/"+id.String(), nil, &item)
	return item, err
}

// Resolve stores the supervisor's own answer. It returns digest.ErrWrongState if another came first.
func (c *Client) Resolve(ctx context.Context, id uuid.UUID, answer digest.Answer) error {
	return wrongState(c.Do(ctx, http.MethodPost, itemsPath+"/"+id.String()+"/status", answer, nil))
}

// Review gives a person's answer. It returns digest.ErrWrongState if another came first.
func (c *Client) Review(ctx context.Context, id uuid.UUID, verb digest.Verb) error {
	var answer digest.Reviewed
	err := c.Do(ctx, http.MethodPost, itemsPath+"/"+id.String()+"/"+verb.Name, struct{}{}, &answer)
	if answer.Warning != "" {
		return answer.Warning
	}
	return wrongState(err)
}

func wrongState(err error) error {
	if HasStatus(err, http.StatusConflict) {
		return fmt.Errorf("%w: %w", digest.ErrWrongState, err)
	}
	return err
}
