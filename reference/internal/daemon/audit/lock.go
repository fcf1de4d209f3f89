package audit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/plumbing/process"
)

// acquireLock takes the writer lock, which lasts until the file is closed or the process dies.
func acquireLock(dir string, wait time.Duration) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("general.audit_dir must be writable: %w", err)
	}
	file, err := os.OpenFile(filepath.Join(dir, lockName), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("general.audit_dir must be writable: %w", err)
	}
	if err := process.AwaitLock(file, wait); errors.Is(err, unix.EWOULDBLOCK) {
		return nil, errors.Join(ErrReadOnly, file.Close())
	} else if err != nil {
		return nil, errors.Join(fmt.Errorf("lock %s: %w", file.Name(), err), file.Close())
	}
	return file, nil
}

// HasWriter reports whether some process holds the writer lock of the log in dir.
func HasWriter(dir string) bool { return process.HoldsLock(filepath.Join(dir, lockName)) }
