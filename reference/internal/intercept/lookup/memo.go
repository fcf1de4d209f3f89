package lookup

import (
	"errors"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// memoLife bounds how long a change that was made outside the session goes unnoticed.
	memoLife    = time.Second
	memoFolders = 1024
)

// A Memo holds what earlier lookups have shown of folders and mounts, with which one statx can take the place of an
// open, two questions and a close. It is for one thread, and its zero value is ready.
//
// It may be out of date, and then yields a name with a symlink in it. So whoever uses one must open the file with
// its Open, which fails for such a name.
type Memo struct {
	// folders are those whose names hold no symlink.
	folders map[string]bool
	local   map[volume]bool

	changes uint64
	begun   time.Time

	// pinned is what the last lookup found, if that was in other mounts.
	pinned *pin
}

// Open opens the ordinary file that the last lookup found, and gave this name.
func (m *Memo) Open(name string, flags int) (int, error) {
	if m.pinned != nil {
		return m.pinned.open(flags)
	}
	return OpenResolved(name, flags)
}

// Release must follow each lookup, once its file will not be opened any more.
func (m *Memo) Release() {
	if m.pinned != nil {
		CloseQuickly(m.pinned.fd)
		m.pinned = nil
	}
}

type volume struct{ device, mount uint64 }

// Current returns the Memo, emptied if it is old. changes counts the calls that may have put a symlink or a mount in a folder's place.
func (m *Memo) Current(changes uint64) *Memo {
	if changes != m.changes || time.Since(m.begun) > memoLife || len(m.folders) >= memoFolders {
		*m = Memo{folders: map[string]bool{}, local: map[volume]bool{}, changes: changes, begun: time.Now()}
	}
	return m
}

// learn takes note of an open file and its resolved name, and reports whether it is ordinary.
func (m *Memo) learn(fd int, name string, file Identity) bool {
	on := volume{file.Device, file.Mount}
	if !file.isFileOrFolder() || !m.local[on] && !IsLocal(fd) {
		return false
	}
	m.local[on], m.folders[name[:strings.LastIndexByte(name, '/')]] = true, true
	return true
}

// glance settles the search for an ordinary or missing file in a folder that is known, or is base, which the kernel has named.
func (s *search) glance(name, base string) (sure bool) {
	slash := strings.LastIndexByte(name, '/')
	folder, entry := name[:slash], name[slash+1:]
	if entry == "" || entry == "." || entry == ".." || len(folder) <= 1 || folder != base && !s.Memo.folders[folder] {
		return false
	}
	file, err := identify(unix.AT_FDCWD, name, unix.AT_SYMLINK_NOFOLLOW|unix.AT_NO_AUTOMOUNT)
	switch {
	case errors.Is(err, unix.ENOENT):
		s.Name, s.Found = name, Found{Missing: unix.ENOENT, IsOrdinary: true}
	case file.isFileOrFolder() && s.Memo.local[volume{file.Device, file.Mount}]:
		s.Name, s.Exists, s.Found = name, true, Found{Identity: file, IsOrdinary: true}
	default:
		return false
	}
	return true
}
