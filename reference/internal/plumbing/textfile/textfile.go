// Package textfile reads the files that people edit, however their editor saved them, up to a stated size.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"grith-conformance/reference/internal/plumbing/regularfile"
)

// Decode drops a byte order mark, and follows it when it announces UTF-16. Other bytes pass unchanged.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Read returns the text of a file that the user has named, which may be a pipe. An error is an *fs.PathError.
func Read(path string, limitMiB int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readAll(file, limitMiB)
}

// ReadRegular is Read for a file that is found by its name, and so must be a regular one.
func ReadRegular(path string, limitMiB int) ([]byte, error) {
	file, _, err := regularfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readAll(file, limitMiB)
}

// IsAbsent reports whether err only says that there is no such file.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func readAll(file *os.File, limitMiB int) ([]byte, error) {
	limit := limitMiB << 20
	text, err := io.ReadAll(io.LimitReader(Decode(file), int64(limit)+1))
	if len(text) > limit {
		return nil, &fs.PathError{Op: "read", Path: file.Name(), Err: fmt.Errorf("larger than %d MiB", limitMiB)}
	}
	return text, err
}
