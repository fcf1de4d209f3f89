// Package provenance answers where a program came from: who could have written
// it, and whether it is still what it was when the session began.
package provenance

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/call"
)

// SafelyOwned reports whether only root or the user could have replaced a
// canonical path or any directory above it.
func SafelyOwned(path string) bool {
	components, err := writability(path)
	for _, component := range components {
		if component.Unsafe() {
			return false
		}
	}
	return err == nil
}

func writability(path string) ([]call.ComponentWritability, error) {
	user := uint32(os.Geteuid())
	var components []call.ComponentWritability
	for {
		var stat unix.Stat_t
		if err := unix.Lstat(path, &stat); err != nil {
			return components, err
		}
		components = append(components, call.ComponentWritability{
			Path:                 path,
			OwnerUID:             stat.Uid,
			OtherWritable:        stat.Uid != 0 && stat.Uid != user,
			GroupWritableNonRoot: stat.Uid == 0 && stat.Mode&unix.S_IWGRP != 0,
			WorldWritable:        stat.Mode&unix.S_IWOTH != 0,
		})
		parent := filepath.Dir(path)
		if parent == path {
			return components, nil
		}
		path = parent
	}
}
