package provenance

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/plumbing/regularfile"
	"grith-conformance/reference/internal/scoring/filter/outbound"
	"grith-conformance/reference/internal/wire"
)

// maxScanned bounds the walk: an exec root may hold a whole toolchain.
const maxScanned = 5000

// Inventory holds the hash of each program under a profile's exec roots.
type Inventory struct {
	wire.Inventory
	hashes map[string]string
}

// Pin hashes the executables under roots.
func Pin(roots []string) *Inventory {
	inventory := &Inventory{hashes: map[string]string{}}
	inventory.Entries = []wire.PinnedBinary{}
	for _, root := range roots {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
			if entry == nil || !entry.Type().IsRegular() || inventory.hashes[path] != "" {
				return nil
			}
			if inventory.TotalScanned == maxScanned {
				inventory.Truncated = true
				return fs.SkipAll
			}
			inventory.TotalScanned++
			if hash, err := hashProgram(path); err == nil {
				inventory.hashes[path] = hash
				inventory.Entries = append(inventory.Entries, wire.PinnedBinary{Path: path, SHA256: hash})
			}
			return nil
		})
	}
	return inventory
}

func hashProgram(path string) (string, error) {
	file, info, err := regularfile.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info.Mode()&0o111 == 0 {
		return "", errors.New("not a program")
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// Describe reports on a program about to be spawned with args (without argv[0]).
// root is the exec root that holds it, or "". Only a pinned program is hashed,
// since hashing every compiler of a build would cost more than scoring it. The
// inventory may be nil.
func (i *Inventory) Describe(path, root string, args []string) *call.SpawnProvenance {
	described := &call.SpawnProvenance{CanonicalPath: path, IsOutboundCapable: outbound.Capable(path, args)}
	described.ComponentWritability, _ = writability(path)
	var stat unix.Stat_t
	if unix.Stat(path, &stat) == nil {
		described.OwnerUID, described.OwnerGID, described.Mode = stat.Uid, stat.Gid, stat.Mode&^unix.S_IFMT
	}
	if i != nil && i.hashes[path] != "" {
		described.SHA256, _ = hashProgram(path)
		if described.SHA256 == i.hashes[path] {
			described.MatchedRoutineRoot = root
		}
	}
	return described
}
