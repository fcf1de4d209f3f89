package delegation

import (
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"
)

// dispatchers stand behind many unrelated names, so pinning one would send every one of those to review.
const dispatchers words = "busybox toybox snap mise qtchooser"

// pin is the content that a delegating program had when the session started.
type pin struct {
	name   string
	size   int64
	digest func() ([sha256.Size]byte, error)
}

func pinAll(searchPath string) []pin {
	var pins []pin
	seen := map[string]bool{}
	for _, dir := range filepath.SplitList(searchPath) {
		for name := range binaries().peers {
			path := filepath.Join(dir, name)
			if unix.Access(path, unix.X_OK) != nil {
				continue
			}
			path = resolve(".", path)
			if seen[name+"\x00"+path] || dispatchers.has(filepath.Base(path)) {
				continue
			}
			seen[name+"\x00"+path] = true
			if pinned, ok := pinFile(name, path); ok {
				pins = append(pins, pinned)
			}
		}
	}
	return pins
}

// pinFile holds the file open and hashes it when first needed, since docker and kubectl run to tens of megabytes.
// A file that the tool could rewrite in the meantime is hashed at once.
func pinFile(name, path string) (pin, bool) {
	file, size, ok := openRegular(path)
	if !ok {
		return pin{}, false
	}
	pinned := pin{name: name, size: size, digest: sync.OnceValues(func() ([sha256.Size]byte, error) {
		defer file.Close()
		return digestOf(file)
	})}
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil || int(stat.Uid) == os.Geteuid() || unix.Access(path, unix.W_OK) == nil {
		_, err := pinned.digest()
		return pinned, err == nil
	}
	return pinned, true
}

// copiesOf names the pinned programs that have the same content as the file at path.
func (c *Classifier) copiesOf(path string) []string {
	if len(c.pinned) == 0 {
		return nil
	}
	file, size, ok := openRegular(path)
	if !ok {
		return nil
	}
	defer file.Close()
	digest := sync.OnceValues(func() ([sha256.Size]byte, error) { return digestOf(file) })
	var names []string
	for _, pinned := range c.pinned {
		if pinned.size != size {
			continue
		}
		want, pinErr := pinned.digest()
		got, err := digest()
		if pinErr == nil && err == nil && got == want {
			names = append(names, pinned.name)
		}
	}
	return names
}

// openRegular never blocks, even when the tool has put a FIFO at path.
func openRegular(path string) (file *os.File, size int64, ok bool) {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
	if err != nil {
		return nil, 0, false
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		file.Close()
		return nil, 0, false
	}
	return file, info.Size(), true
}

func digestOf(content io.Reader) ([sha256.Size]byte, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, content)
	return [sha256.Size]byte(hash.Sum(nil)), err
}
