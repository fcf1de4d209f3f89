// Package regularfile opens a file that is found by its name. A cloned project or a supervised tool could put a pipe or
// a link to the terminal there, and an ordinary open would then wait for good.
package regularfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// Open opens path for reading, and refuses anything but a regular file. It describes the file that it has opened, which
// the name may since have left. An error is an *fs.PathError.
func Open(path string) (*os.File, fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}
