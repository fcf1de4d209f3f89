package guard

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"grith-conformance/reference/internal/paths"
)

// The search for links at the start of a session is shallow, since some stores
// hold large caches.
const (
	storeDepth   = 2
	storeEntries = 128
)

// Aliases maps the other names of guarded files to the names that guard them: a
// ~/.ssh that is a link into a dotfiles repository, a hard link to a key, or a
// store that was renamed, linked or bind-mounted during the session.
type Aliases struct {
	hardLinks map[fileID]string // fixed after FindAliases; nearly always empty
	trees     atomic.Pointer[[]alias]
	adding    sync.Mutex
}

type fileID struct{ device, inode uint64 }

type alias struct{ other, guarded string }

// FindAliases looks for the links that the home's credential stores already have.
func FindAliases(home string) *Aliases {
	a := &Aliases{hardLinks: map[fileID]string{}}
	a.trees.Store(new([]alias))
	for _, store := range paths.HomeStores() {
		path := filepath.Join(home, store)
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		if real := paths.Canonical(path); real != path && !paths.Within(home, real) && isData(info) {
			a.Add(real, path)
		}
		a.search(path, info, storeDepth)
	}
	return a
}

func (a *Aliases) search(path string, info fs.FileInfo, depth int) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && info.Mode().IsRegular() && stat.Nlink > 1 {
		a.hardLinks[fileID{stat.Dev, stat.Ino}] = path
	}
	if !info.IsDir() || depth == 0 {
		return
	}
	dir, err := os.Open(path)
	if err != nil {
		return
	}
	defer dir.Close()
	entries, _ := dir.Readdir(storeEntries)
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		if entry.Mode()&fs.ModeSymlink == 0 {
			a.search(child, entry, depth-1)
		} else if target, err := os.Stat(child); err == nil && !target.IsDir() && isData(target) {
			a.Add(paths.Canonical(child), child)
		}
	}
}

// isData leaves out the plugins, sockets and /dev/null that stores also link to.
func isData(info fs.FileInfo) bool {
	return info.IsDir() || info.Mode().IsRegular() && info.Mode()&0o111 == 0
}

// Add records that other, and whatever lies beneath it, is another name for guarded.
func (a *Aliases) Add(other, guarded string) {
	a.adding.Lock()
	defer a.adding.Unlock()
	entry := alias{strings.TrimSuffix(other, "/"), strings.TrimSuffix(guarded, "/")}
	if trees := *a.trees.Load(); !slices.Contains(trees, entry) {
		a.trees.Store(new(append(slices.Clone(trees), entry)))
	}
}

// GuardedName returns the name under which a resolved path is guarded, or the
// path itself. An alias can only make a path more closely watched.
func (a *Aliases) GuardedName(path string) string {
	for _, entry := range *a.trees.Load() {
		if !paths.Within(path, entry.other) {
			continue
		}
		if name := entry.guarded + path[len(entry.other):]; paths.Of(name) >= paths.Guarded {
			return name
		}
	}
	if len(a.hardLinks) > 0 && paths.Of(path) != paths.Credential {
		var stat syscall.Stat_t
		if syscall.Lstat(path, &stat) == nil && stat.Nlink > 1 {
			if name, ok := a.hardLinks[fileID{stat.Dev, stat.Ino}]; ok {
				return name
			}
		}
	}
	return path
}

// Exposes reports whether giving path another name would take a guarded file out
// from under the name that guards it.
func (a *Aliases) Exposes(path string) bool {
	if paths.Of(path) >= paths.Guarded {
		return true
	}
	if filepath.Base(path) == ".config" {
		if _, err := os.Lstat(filepath.Join(path, "gcloud")); err == nil {
			return true
		}
	}
	return slices.ContainsFunc(*a.trees.Load(), func(entry alias) bool { return paths.Within(entry.other, path) })
}

// Moved records that what was at from is now, or is also, at to.
func (a *Aliases) Moved(from, to string) {
	for _, entry := range *a.trees.Load() {
		if paths.Within(entry.other, from) {
			a.Add(to+entry.other[len(from):], entry.guarded)
		}
	}
	a.Add(to, from)
}
