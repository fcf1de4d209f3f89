// Package textfile reads the text files that users write, however their editor saved them.
package textfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest spec page, feature, golden or list that is read.
const MaxSize = 16 << 20

// Decode drops a byte order mark, and follows it when it announces UTF-16.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Read returns the file at path with LF line ends and no byte order mark.
func Read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readAll(file, path)
}

// ReadFS is Read for a file of fsys.
func ReadFS(fsys fs.FS, name string) (string, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readAll(file, name)
}

func readAll(r io.Reader, name string) (string, error) {
	text, err := io.ReadAll(io.LimitReader(Decode(r), MaxSize+1))
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	if len(text) > MaxSize {
		return "", fmt.Errorf("%s: larger than the limit of %d MiB", name, MaxSize>>20)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), nil
}

// Reveal spells out the no-break spaces of a line that is quoted in an error, which look like ordinary ones.
func Reveal(text string) string { return strings.ReplaceAll(text, "\u00a0", "<no-break space>") }
