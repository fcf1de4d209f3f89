// Package upkeep is the daemon's background work on its stores: verifying the whole audit chain, keeping analytics
// current, and retention.
package upkeep

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/analytics"
	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/daemon/digest"
	"grith-conformance/reference/internal/wire/version"
)

const (
	foldInterval   = 5 * time.Second
	patrolInterval = 24 * time.Hour
)

// Run looks after the stores until ctx ends or the chain is quarantined. Only the audit log's writer does anything.
func Run(ctx context.Context, settings config.Audit, log *audit.Store, queue *digest.Queue) {
	if !log.IsWriter() {
		return
	}
	var tasks sync.WaitGroup
	tasks.Go(func() { Repeat(ctx, "verification", patrolInterval, func() error { return log.Patrol(ctx) }) })
	if settings.RetainFullDays > 0 {
		const maxHours = 1 << 20 // more would overflow a Duration
		interval := time.Duration(min(settings.PruneIntervalHours, maxHours)) * time.Hour
		tasks.Go(func() { Repeat(ctx, "retention", interval, func() error { return prune(ctx, settings, log, queue) }) })
	}
	Repeat(ctx, "analytics", foldInterval, func() error {
		_, err := analytics.Of(log).Advance(ctx, -1)
		return err
	})
	tasks.Wait()
}

// Repeat does a task now and then at each interval, or just once if that is zero. It logs a failure once, however
// often it recurs.
func Repeat(ctx context.Context, name string, interval time.Duration, task func() error) {
	for ticks, lastError := time.Tick(interval), ""; ; {
		err := task()
		if _, broken := errors.AsType[*audit.Fault](err); broken {
			slog.Error(name+version.Hint(" stops: the audit chain is quarantined; run `grith audit diagnose`"), "reason", err)
			return
		}
		if err != nil && ctx.Err() == nil && err.Error() != lastError {
			lastError = err.Error()
			slog.Warn(name+" failed", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

// prune applies retention. The projection goes first, so that it has counted every record that leaves.
func prune(ctx context.Context, settings config.Audit, log *audit.Store, queue *digest.Queue) error {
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
