package process

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// HoldsLock reports whether some process has an exclusive flock on a file or folder. The kernel frees the lock on any
// death, so unlike a pid file it is never stale.
func HoldsLock(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB), unix.EWOULDBLOCK)
}

// AwaitLock takes an exclusive flock, which lasts until the file is closed. It returns unix.EWOULDBLOCK if another
// process keeps the lock for longer than timeout.
func AwaitLock(file *os.File, timeout time.Duration) (err error) {
	Poll(timeout, func() bool {
		err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		return !errors.Is(err, unix.EWOULDBLOCK)
	})
	return err
}
