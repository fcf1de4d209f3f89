package delegation

import (
	"crypto/sha256"
	"errors"
	"io"
	"path/filepath"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/plumbing/regularfile"
)

// sampleSize is how much of each end of a program is hashed. docker and kubectl run to tens of megabytes, which would
// add half a second to every session's start. A copy always has the same size and ends; a different program that had
// them too would only be reviewed needlessly.
const sampleSize = 8 << 10

// pin is the content that a delegating program had when the session started.
type pin struct {
	name   string
	size   int64
	digest [sha256.Size]byte
}

func pinAll(searchPath string) []pin {
	var pins []pin
	seen := map[string]bool{}
	for _, dir := range filepath.SplitList(searchPath) {
		for _, peer := range peers() {
			name := peer.Name
			path := filepath.Join(dir, name)
			if unix.Access(path, unix.X_OK) != nil {
				continue
			}
			path = resolve(".", path)
			if _, shared := find(multicalls(), filepath.Base(path)); shared || seen[name+"\x00"+path] {
				continue
			}
			seen[name+"\x00"+path] = true
			if size, digest, ok := fingerprint(path); ok {
				pins = append(pins, pin{name, size, digest})
			}
		}
	}
	return pins
}

// copiesOf names the pinned programs that have the same content as the file at path.
func (c *Classifier) copiesOf(path string) []string {
	var stat unix.Stat_t
	if len(c.pinned) == 0 || unix.Stat(path, &stat) != nil {
		return nil
	}
	var names []string
	for _, pinned := range c.pinned {
		if pinned.size != stat.Size {
			continue
		}
		if _, digest, ok := fingerprint(path); ok && digest == pinned.digest {
			names = append(names, pinned.name)
		}
	}
	return names
}

func fingerprint(path string) (size int64, digest [sha256.Size]byte, ok bool) {
	file, info, err := regularfile.Open(path)
	if err != nil {
		return 0, digest, false
	}
	defer file.Close()
	ends := make([]byte, 2*sampleSize)
	for i, offset := range []int64{0, max(0, info.Size()-sampleSize)} {
		if _, err := file.ReadAt(ends[i*sampleSize:(i+1)*sampleSize], offset); err != nil && !errors.Is(err, io.EOF) {
			return 0, digest, false
		}
	}
	return info.Size(), sha256.Sum256(ends), true
}
