package undo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/paths"
)

// Action is what restoring one entry would do.
type Action string

// The actions.
const (
	// Recreate puts back what is missing.
	Recreate Action = "deleted"
	// Replace puts the old file in the place of what the session left.
	Replace Action = "overwritten"
	// Beside leaves alone a file that has changed since the session, and puts the old one next to it.
	Beside Action = "changed since"
)

// Step restores one entry.
type Step struct {
	Entry
	Action Action
	// Target is where the old file will be.
	Target string
}

// Plan lists what restoring the session would do now, folders before what they hold. With overwrite, later work is
// replaced too, and its step is still marked Beside.
func (s Session) Plan(overwrite bool) (steps []Step) {
	for _, entry := range s.Entries {
		step := Step{entry, Replace, string(entry.Path)}
		switch now := stateOf(step.Target); {
		case now == entry.Was:
			continue
		case now == missing:
			step.Action = Recreate
		case now != entry.Left || now == unreadable || now == folder:
			if step.Action = Beside; !overwrite || now == folder {
				step.Target += ".before-" + s.Session[:min(len(s.Session), 8)]
			}
		}
		if step.Action != Beside || stateOf(step.Target) != entry.Was {
			steps = append(steps, step)
		}
	}
	slices.SortFunc(steps, func(a, b Step) int { return cmp.Compare(a.Path, b.Path) })
	return steps
}

// ReplacedDir is where Restore puts a copy of each file that it replaces, under the file's own path.
func (s Session) ReplacedDir() string { return filepath.Join(s.dir, "replaced") }

// Restore carries out one step of a plan.
func (s Session) Restore(step Step) error {
	// The tool may have put a link in the place of a folder, to have us write where it could not.
	dir := filepath.Dir(step.Target)
	if real := paths.Canonical(dir); real != dir {
		return fmt.Errorf("its folder now leads to %s", real)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := s.setAside(step); err != nil {
		return err
	}
	if step.Was == folder {
		// The owner must be able to put the folder's files back.
		if err := os.Mkdir(step.Target, 0o700); err != nil {
			return err
		}
		return step.setAttributes(step.Target, step.Mode|0o700)
	}
	draft := filepath.Join(dir, ".undo-"+uuid.NewString())
	err := s.write(step.Entry, draft)
	if err == nil {
		err = os.Rename(draft, step.Target)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

// setAside makes sure that restoring loses nothing either.
func (s Session) setAside(step Step) error {
	info, err := os.Lstat(step.Target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case step.Target != string(step.Path):
		return fmt.Errorf("%s is in the way", step.Target)
	case info.Mode().IsRegular():
		aside := filepath.Join(s.ReplacedDir(), step.Target)
		if err := os.MkdirAll(filepath.Dir(aside), 0o700); err != nil {
			return err
		}
		for stateOf(aside) != missing {
			aside += "~"
		}
		if _, err := copyFile(step.Target, aside); err != nil {
			return err
		}
	}
	if step.Was == folder {
		return os.Remove(step.Target)
	}
	return nil
}

func (s Session) write(entry Entry, path string) error {
	if quoted, isLink := strings.CutPrefix(string(entry.Was), linkPrefix); isLink {
		target, err := strconv.Unquote(quoted)
		if err != nil {
			return err
		}
		return os.Symlink(target, path)
	}
	state, err := copyFile(filepath.Join(s.dir, filepath.Base(entry.Copy)), path)
	if err != nil {
		return err
	}
	if state != entry.Was {
		return errors.New("the kept copy is damaged")
	}
	return entry.setAttributes(path, entry.Mode)
}

func (e Entry) setAttributes(path string, mode fs.FileMode) error {
	if os.Lchown(path, int(e.UID), int(e.GID)) != nil {
		mode &^= fs.ModeSetuid | fs.ModeSetgid // another user's file comes back as ours
	}
	return cmp.Or(os.Chmod(path, mode), os.Chtimes(path, time.Time{}, e.Modified))
}
