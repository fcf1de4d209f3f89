package client

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/wire"
)

// absencePause is the wait before a daemon that gave no answer is asked again.
const absencePause = 250 * time.Millisecond

// Ingest adds at most wire.MaxBatch records to the audit log, all or none. It may be repeated.
func (c *Client) Ingest(ctx context.Context, records ...wire.EncodedRecord) error {
	err := c.exchange(ctx, wire.IngestBatch, wire.Batch(records), nil)
	if HasStatus(err, http.StatusRequestEntityTooLarge) || HasStatus(err, http.StatusUnprocessableEntity) {
		return fmt.Errorf("%w: %w", wire.ErrRejected, err)
	}
	return err
}

// QueueItem puts a call in the review queue.
func (c *Client) QueueItem(ctx context.Context, item wire.Item) error {
	return c.doOrRevive(ctx, wire.QueueItem, map[string]wire.Item{"item": item}, nil)
}

// Item reads a queued call as it now stands.
func (c *Client) Item(ctx context.Context, id uuid.UUID) (item wire.Item, err error) {
	err = c.Do(ctx, wire.For(wire.GetItem, id), nil, &item)
	return item, err
}

// AwaitAnswer returns an item once it is answered, or ctx's error. It outlasts a daemon that is away.
func (c *Client) AwaitAnswer(ctx context.Context, id uuid.UUID) (item wire.Item, err error) {
	for ctx.Err() == nil {
		if c.Do(ctx, wire.For(wire.GetItem, id)+"?wait=true", nil, &item) != nil {
			time.Sleep(absencePause)
		} else if !item.Status.Open() {
			return item, nil
		}
	}
	return item, ctx.Err()
}

// Resolve stores the supervisor's own answer. It returns wire.ErrWrongState if another came first.
func (c *Client) Resolve(ctx context.Context, id uuid.UUID, answer wire.Answer) error {
	return wrongState(c.Do(ctx, wire.For(wire.ResolveItem, id), answer, nil))
}

// Review gives a person's answer. It returns wire.ErrWrongState if another came first.
func (c *Client) Review(ctx context.Context, id uuid.UUID, verb wire.Verb) error {
	var answer wire.Reviewed
	err := c.Do(ctx, wire.For(wire.ReviewItem(verb), id), struct{}{}, &answer)
	if answer.Warning != "" {
		return answer.Warning
	}
	return wrongState(err)
}

func wrongState(err error) error {
	if HasStatus(err, http.StatusConflict) {
		return fmt.Errorf("%w: %w", wire.ErrWrongState, err)
	}
	return err
}
