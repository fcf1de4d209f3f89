// Package undo keeps a copy of each file that a session is about to destroy, and puts the copies back. The store has a
// folder for each session, which holds an index and one numbered file for each copy. spec/undo.md specifies it.
package undo

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"grith-conformance/reference/internal/plumbing/process"
)

// The bounds of a store, over all its sessions.
const (
	MaxBytes = 2 << 30
	MaxAge   = 7 * 24 * time.Hour
	// blockSize is the least that a kept file counts for, which bounds their number too.
	blockSize = 4096
)

const (
	version   = 1
	indexName = "index.jsonl"
)

// Store is the folder in which sessions keep their copies.
type Store string

// Header is the first line of an index.
type Header struct {
	Version int       `json:"undo_version"`
	Session string    `json:"session"`
	Tool    string    `json:"tool"`
	Project string    `json:"project"`
	Started time.Time `json:"started"`
}

// Entry is one kept file, folder or link.
type Entry struct {
	Path     Name        `json:"path"`
	Mode     fs.FileMode `json:"mode"`
	UID      uint32      `json:"uid"`
	GID      uint32      `json:"gid"`
	Modified time.Time   `json:"modified"`
	Size     int64       `json:"size"`
	// Copy names the file that holds the content, in the session's folder.
	Copy string `json:"copy,omitempty"`
	// Was is the state to go back to. Left is the state in which the session left the path, once it has ended.
	Was  State `json:"was"`
	Left State `json:"left,omitempty"`
}

// Name is a path, which need not be UTF-8. It is stored with Go's escapes.
type Name string

// MarshalText escapes the name.
func (n Name) MarshalText() ([]byte, error) {
	quoted := strconv.Quote(string(n))
	return []byte(quoted[1 : len(quoted)-1]), nil
}

// UnmarshalText undoes the escapes.
func (n *Name) UnmarshalText(text []byte) error {
	name, err := strconv.Unquote(`"` + string(text) + `"`)
	*n = Name(name)
	return err
}

// State sums up what is at a path: one of the constants, "link:" and a quoted target, or "file:" and a SHA-256.
type State string

const (
	missing    State = "missing"
	folder     State = "folder"
	unreadable State = "unreadable"
	linkPrefix       = "link:"
)

func stateOf(path string) State {
	state, _ := read(path, io.Discard)
	return state
}

// read returns the state of a path, and copies a file's content to out.
func read(path string, out io.Writer) (State, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return missing, err
	case err != nil:
		return unreadable, err
	case info.IsDir():
		return folder, nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return linkPrefix + State(strconv.Quote(target)), err
	case !info.Mode().IsRegular():
		return unreadable, errors.New("not a regular file")
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return unreadable, err
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.CopyN(io.MultiWriter(out, sum), file, info.Size()); err != nil {
		return unreadable, err
	}
	return "file:" + State(hex.EncodeToString(sum.Sum(nil))), nil
}

// Session is what the store holds of one session.
type Session struct {
	Header
	Entries []Entry
	dir     string
}

// Sessions lists the sessions that have something kept, the oldest first. It first drops those past MaxAge. The error
// is for the indexes that cannot be read.
func (s Store) Sessions() (sessions []Session, err error) {
	for _, dir := range s.prune() {
		session, failure := load(dir)
		if err = errors.Join(err, failure); failure == nil {
			sessions = append(sessions, session)
		}
	}
	slices.SortFunc(sessions, func(a, b Session) int { return a.Started.Compare(b.Started) })
	return sessions, err
}

// ErrNothingKept is the error of Find for a session that destroyed nothing, or too long ago.
var ErrNothingKept = errors.New("nothing is kept for that session")

// Find returns the session whose id starts with prefix.
func (s Store) Find(prefix string) (Session, error) {
	found := slices.DeleteFunc(s.prune(), func(dir string) bool {
		return prefix == "" || !strings.HasPrefix(filepath.Base(dir), strings.ToLower(prefix))
	})
	switch len(found) {
	case 0:
		return Session{}, ErrNothingKept
	case 1:
		return load(found[0])
	}
	return Session{}, fmt.Errorf("%d sessions have an id that starts with %s", len(found), prefix)
}

// prune drops the sessions that ended more than MaxAge ago, and returns the folders of the others.
func (s Store) prune() (dirs []string) {
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		dir := filepath.Join(string(s), entry.Name())
		if info, err := os.Stat(filepath.Join(dir, indexName)); err != nil {
			continue
		} else if time.Since(info.ModTime()) < MaxAge || isRunning(dir) {
			dirs = append(dirs, dir)
		} else {
			_ = os.RemoveAll(dir) // the next session tries again
		}
	}
	return dirs
}

// isRunning reports whether a session still holds the lock on its folder.
func isRunning(dir string) bool { return process.HoldsLock(dir) }

func load(dir string) (Session, error) {
	session, index := Session{dir: dir}, filepath.Join(dir, indexName)
	file, err := os.Open(index)
	if err != nil {
		return session, err
	}
	defer file.Close()
	lines := bufio.NewReader(file)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return session, nil // a last line without its end was being written when the supervisor was killed
		}
		if err == nil && number == 1 {
			if err = json.Unmarshal(line, &session.Header); session.Version > version {
				err = fmt.Errorf("version %d is newer than this program reads (%d)", session.Version, version)
			}
		} else if err == nil {
			var entry Entry
			err = json.Unmarshal(line, &entry)
			session.Entries = append(session.Entries, entry)
		}
		if err != nil {
			return session, fmt.Errorf("%s:%d: %w", index, number, err)
		}
	}
}

// Forget removes the session's copies from the store.
func (s Session) Forget() error {
	if isRunning(s.dir) {
		return errors.New("the session is still running")
	}
	return os.RemoveAll(s.dir)
}
