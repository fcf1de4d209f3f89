// Package provenance answers where a program came from: who could have written
// it, and whether it is still what it was when the session began.
package provenance

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/paths"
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

// rootAsSeenOn returns the uid that root has on a program and the directories above it. A user namespace that leaves root out shows
// its files as nobody's, like those of every other user. Only among the system's programs can that owner be taken for root.
func rootAsSeenOn(program string) uint32 {
	var usr unix.Stat_t
	if paths.WithinAny(program, []string{"/usr", "/bin", "/sbin"}) && unix.Stat("/usr", &usr) == nil {
		return usr.Uid
	}
	return 0
}

func writability(path string) ([]call.ComponentWritability, error) {
	user, root := uint32(os.Geteuid()), rootAsSeenOn(path)
	var components []call.ComponentWritability
	for {
		var stat unix.Stat_t
		if err := unix.Lstat(path, &stat); err != nil {
			return components, err
		}
		roots := stat.Uid == 0 || stat.Uid == root
		components = append(components, call.ComponentWritability{
			Path:                 path,
			OwnerUID:             stat.Uid,
			OtherWritable:        !roots && stat.Uid != user,
			GroupWritableNonRoot: roots && stat.Mode&unix.S_IWGRP != 0,
			WorldWritable:        stat.Mode&unix.S_IWOTH != 0,
		})
		parent := filepath.Dir(path)
		if parent == path {
			return components, nil
		}
		path = parent
	}
}
