package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/daemon/upkeep"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/spool"
)

// recoveryInterval is how soon the records of a supervisor that has died reach the log.
const recoveryInterval = 500 * time.Millisecond

// storeFiles notices that a database was deleted, moved or replaced. SQLite would go on writing to the old file, which
// nobody can read.
type storeFiles struct {
	opened map[string]os.FileInfo
	report sync.Once
}

func (f *storeFiles) remember(paths ...string) {
	f.opened = map[string]os.FileInfo{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			f.opened[path] = info
		}
	}
}

// checkStores returns audit.ErrVanished if a database has, and then stops the daemon so that it starts with new ones.
func (d *Daemon) checkStores() error {
	var gone []string
	for path, opened := range d.files.opened {
		if now, err := os.Stat(path); errors.Is(err, os.ErrNotExist) || err == nil && !os.SameFile(opened, now) {
			gone = append(gone, path)
		}
	}
	if gone == nil {
		return nil
	}
	d.files.report.Do(func() {
		slog.Error("a database was deleted or moved under the daemon, which starts again", "files", gone)
		if slices.Contains(gone, d.audit.Path()) {
			sequence, hash := d.audit.Head()
			gap := wire.NewGap(uuid.Nil, fmt.Sprintf("the audit log was deleted or moved while the daemon ran; it ended at record %d, hash %q", sequence, hash))
			if err := spool.Leave(d.cfg.Paths.Spools(), gap); err != nil {
				slog.Error("the new audit log will not say that there was an earlier one", "error", err)
			}
		}
		d.vanished.Store(true)
		d.stop()
	})
	return audit.ErrVanished
}

func (d *Daemon) intake() audit.Intake {
	return audit.Intake{Log: d.audit, Redactor: d.policies.Redactor, Stored: func(records []wire.Record) error {
		d.reviews.CloseSettled(records)
		return d.checkStores()
	}}
}

// recordEarlierLoss runs before any request is served, so that a new log begins with the gap that the last daemon left.
func (d *Daemon) recordEarlierLoss() {
	if !d.audit.IsWriter() {
		return
	}
	if err := spool.RecoverLeft(d.cfg.Paths.Spools(), func(records []wire.Record) error { return d.intake().Take(records, true) }); err != nil {
		slog.Warn("the note of a lost audit log will be recorded later", "error", err)
	}
}

// recoverSpools puts in the log what supervisors have left behind.
func (d *Daemon) recoverSpools(ctx context.Context) {
	upkeep.Repeat(ctx, "recovery of records", recoveryInterval, func() error {
		if d.checkStores() != nil || !d.audit.IsWriter() {
			return nil //nolint:nilerr // the next daemon will
		}
		return spool.Recover(d.cfg.Paths.Spools(), func(records []wire.Record) error {
			return errors.Join(ctx.Err(), d.intake().Take(records, true))
		})
	})
}
