// Package upkeep is the daemon's background work on its stores: verifying the whole audit chain, keeping analytics
// current, and retention.
package upkeep

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"grith-conformance/reference/internal/analytics"
	"grith-conformance/reference/internal/audit"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/digest"
)

const foldInterval = 5 * time.Second

// Run looks after the stores until ctx ends or the chain is quarantined. Only the audit log's writer does anything.
func Run(ctx context.Context, settings config.Audit, log *audit.Store, queue *digest.Queue) {
	if !log.IsWriter() {
		return
	}
	var rounds <-chan time.Time
	if settings.PruneIntervalHours > 0 {
		const maxHours = 1 << 20 // more would overflow a Duration
		rounds = time.Tick(time.Duration(min(settings.PruneIntervalHours, maxHours)) * time.Hour)
	}
	folds := time.Tick(foldInterval)
	err := round(ctx, settings, log, queue)
	for lastError := ""; ctx.Err() == nil; {
		if _, broken := errors.AsType[*audit.Fault](err); broken {
			slog.Error("the audit chain is quarantined; run `grith audit diagnose`", "reason", err)
			return
		}
		if err != nil && err.Error() != lastError {
			lastError = err.Error()
			slog.Warn("audit upkeep failed", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-rounds:
			err = round(ctx, settings, log, queue)
		case <-folds:
			_, err = analytics.Of(log).Advance(ctx, -1)
		}
	}
}

// round verifies the chain and then applies retention. The projection goes first, so that it has counted every record
// that leaves.
func round(ctx context.Context, settings config.Audit, log *audit.Store, queue *digest.Queue) error {
	if _, err := log.Verify(ctx); err != nil || settings.RetainFullDays <= 0 {
		return err
	}
	projection, now := analytics.Of(log), time.Now()
	folded, err := projection.Advance(ctx, -1)
	if err != nil {
		return err
	}
	cutoff := now.UTC().AddDate(0, 0, -settings.RetainFullDays)
	removed, pruneErr := log.Prune(ctx, audit.Retention{Before: cutoff, Through: folded, Archive: settings.ColdStorageEnabled})
	if removed > 0 && settings.ColdStorageEnabled {
		slog.Info("archived old audit records", "records", removed)
	} else if removed > 0 {
		slog.Warn("dropped old audit records without archiving them, as audit.cold_storage_enabled is false", "records", removed)
	}
	_, queueErr := queue.Forget(cutoff)
	return errors.Join(pruneErr, queueErr, projection.Forget(ctx, now.Add(-analytics.Window)))
}
