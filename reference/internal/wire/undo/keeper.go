package undo

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/plumbing/atomicfile"
)

// recountBytes is how much a session keeps before it looks again at what other sessions have kept meanwhile.
const recountBytes = 64 << 20

// Keeper keeps the files of one running session. It is safe for concurrent use, and writes nothing until there is
// something to keep.
type Keeper struct {
	store Store
	// wouldKeep, if set, is told of each file that could be kept, and none is.
	wouldKeep func()

	mu      sync.Mutex // guards the fields below
	session Session
	// keeping has the copying of each origin, which is done once: the oldest content is the one to go back to.
	keeping map[string]*copying
	// versions tells a file that is already kept under the name that it had before a rename.
	versions    map[fileVersion]bool
	lock, index *os.File
	// used is what the whole store holds, and counted what it held when it was last measured.
	used, counted int64
	measured      bool
	copies        int
}

type copying struct {
	once sync.Once
	err  error // guarded by Keeper.mu
}

type fileVersion struct {
	device, inode uint64
	size          int64
	modified      syscall.Timespec
}

// Begin returns the Keeper of a new session, and drops the sessions past MaxAge.
func (s Store) Begin(header Header) *Keeper {
	s.prune()
	header.Version = version
	return &Keeper{
		store: s, session: Session{Header: header, dir: filepath.Join(string(s), header.Session)},
		keeping: map[string]*copying{}, versions: map[fileVersion]bool{},
	}
}

// CanKeep returns why Keep would fail, as far as that can be known beforehand.
func (k *Keeper) CanKeep(path, origin string) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if earlier := k.keeping[origin]; earlier != nil {
		return earlier.err
	}
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		if err := unix.Access(path, unix.R_OK); err != nil {
			return fmt.Errorf("it cannot be read: %w", err)
		}
	}
	if err = k.room(info.Size()); err == nil && k.wouldKeep != nil {
		k.wouldKeep()
	}
	return err
}

// room needs k.mu.
func (k *Keeper) room(size int64) error {
	if !k.measured || k.used-k.counted > recountBytes {
		k.used, k.measured = measure(string(k.store)), true
		k.counted = k.used
	}
	if k.used+max(size, blockSize) > MaxBytes {
		return fmt.Errorf("it does not fit in the store of %d GiB", MaxBytes>>30)
	}
	var disk unix.Statfs_t
	for dir := k.session.dir; unix.Statfs(dir, &disk) != nil && dir != "/"; {
		dir = filepath.Dir(dir)
	}
	// The margin is for the index, and for the audit log on the same disk. Some file systems report no size at all.
	const margin = 1 << 20
	if disk.Blocks > 0 && int64(disk.Bavail)*disk.Bsize < size+margin {
		return fmt.Errorf("the disk that holds %s is full", k.store)
	}
	return nil
}

func measure(dir string) (total int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				total += max(info.Size(), blockSize)
			}
		}
		return nil
	})
	return total
}

// Keep copies what is at path, to be restored at origin.
func (k *Keeper) Keep(path, origin string) error {
	if k.wouldKeep != nil {
		return nil
	}
	k.mu.Lock()
	c := cmp.Or(k.keeping[origin], new(copying))
	k.keeping[origin] = c
	k.mu.Unlock()
	c.once.Do(func() {
		err := k.keep(path, origin)
		k.mu.Lock()
		defer k.mu.Unlock()
		c.err = err
	})
	return c.err
}

func (k *Keeper) keep(path, origin string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	stat := info.Sys().(*syscall.Stat_t)
	entry := Entry{Path: Name(origin), Mode: info.Mode(), UID: stat.Uid, GID: stat.Gid, Modified: info.ModTime(), Size: info.Size()}
	current := fileVersion{stat.Dev, stat.Ino, stat.Size, stat.Mtim}
	copyName, err := k.reserve(current, stat.Nlink == 1 && info.Mode().IsRegular())
	if copyName == "" {
		return err
	}
	if info.Mode().IsRegular() {
		entry.Copy = copyName
		entry.Was, err = copyFile(path, filepath.Join(k.session.dir, copyName))
	} else {
		entry.Was, err = read(path, io.Discard)
	}
	if err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.session.Entries, k.versions[current] = append(k.session.Entries, entry), stat.Nlink == 1
	return json.NewEncoder(k.index).Encode(entry)
}

// reserve makes room for a copy and names it. It returns no name for a file whose only name was kept before a rename.
func (k *Keeper) reserve(file fileVersion, soleName bool) (string, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if soleName && k.versions[file] {
		return "", nil
	}
	if err := cmp.Or(k.room(file.size), k.open()); err != nil {
		return "", err
	}
	k.used += max(file.size, blockSize)
	k.copies++
	return strconv.Itoa(k.copies), nil
}

// open needs k.mu.
func (k *Keeper) open() (err error) {
	if k.index != nil {
		return nil
	}
	if err := os.MkdirAll(k.session.dir, 0o700); err != nil {
		return err
	}
	if k.lock, err = os.Open(k.session.dir); err != nil {
		return err
	}
	_ = syscall.Flock(int(k.lock.Fd()), syscall.LOCK_EX) // where there are no locks, a session only seems to have ended
	if k.index, err = os.OpenFile(filepath.Join(k.session.dir, indexName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return err
	}
	return json.NewEncoder(k.index).Encode(k.session.Header)
}

// copyFile leaves nothing behind if it fails.
func copyFile(from, to string) (State, error) {
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return unreadable, err
	}
	state, err := read(from, file)
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(to)
	}
	return state, err
}

// End notes how the session has left each path, so that later work can be told from the session's. It drops the copies
// of files that did not change after all, and returns how many files and links remain.
func (k *Keeper) End() (files int, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.index == nil {
		return 0, nil
	}
	defer k.lock.Close()
	k.index.Close()
	var index bytes.Buffer
	lines := json.NewEncoder(&index)
	err, changed := lines.Encode(k.session.Header), 0
	var needless []string
	for _, entry := range k.session.Entries {
		if entry.Left = stateOf(string(entry.Path)); entry.Left != entry.Was {
			err, changed = cmp.Or(err, lines.Encode(entry)), changed+1
			if entry.Was != folder {
				files++
			}
		} else if entry.Copy != "" {
			needless = append(needless, entry.Copy)
		}
	}
	if changed == 0 {
		return 0, os.RemoveAll(k.session.dir)
	}
	if err = cmp.Or(err, atomicfile.Write(filepath.Join(k.session.dir, indexName), index.Bytes())); err != nil {
		return files, err
	}
	for _, name := range needless {
		err = cmp.Or(err, os.Remove(filepath.Join(k.session.dir, name)))
	}
	return files, err
}

// Rehearse returns a Keeper that changes nothing, and calls wouldKeep for each file that it would keep.
func (s Store) Rehearse(wouldKeep func()) *Keeper {
	return &Keeper{store: s, wouldKeep: wouldKeep, session: Session{dir: string(s)}}
}
