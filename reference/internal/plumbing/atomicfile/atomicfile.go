// Package atomicfile replaces a private file so that a reader sees the old content or the new,
// and a failed write loses nothing.
package atomicfile

import (
	"cmp"
	"os"
	"path/filepath"
	"syscall"
)

// Write replaces a file with one of mode 0600, creating its directory if need be. A symbolic
// link is followed, so a file kept in a dotfiles repository stays there. The new content also
// survives a loss of power.
func Write(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return replace(path, content, (*os.File).Sync)
}

// WriteVolatile is Write for a file that means nothing after a reboot: it does not wait for the
// disk, and it replaces a symbolic link rather than follow it.
func WriteVolatile(path string, content []byte) error {
	return replace(path, content, func(*os.File) error { return nil })
}

// Lock makes processes take turns to read, change and write the file at path. It locks the
// directory, since the file itself is replaced. Where the directory cannot be made, the write
// will say why; where it cannot be locked, as on NFS, the change goes ahead.
func Lock(path string) (unlock func()) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return func() {}
	}
	_ = syscall.Flock(int(dir.Fd()), syscall.LOCK_EX)
	return func() { dir.Close() }
}

func replace(path string, content []byte, flush func(*os.File) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err = cmp.Or(err, flush(draft), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}
