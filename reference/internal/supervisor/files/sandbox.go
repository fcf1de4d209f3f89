package files

import (
	"path/filepath"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/protect"
)

// Any program can take bubblewrap's name, so nothing here relies on it for safety. It only keeps other programs' calls
// as they were.
func isBubblewrap(ev *intercept.Event) bool {
	program, _ := ev.Executable()
	return filepath.Base(program) == "bwrap"
}

// furnishesSandbox reports whether the call makes something new on a sandbox's own tmpfs, or opens something there
// without its content. Such a place may be called ~/.aws, since it is there to hide the real one.
func furnishesSandbox(ev *intercept.Event) bool {
	var harmless bool
	switch op := ev.Op.(type) {
	case intercept.Mkdir:
		harmless = op.Path.Private
	case intercept.Link:
		harmless = op.Symbolic && op.Path.Private
	case intercept.Open:
		harmless = op.Path.Private && (!op.Path.Exists || op.Flags&(unix.O_PATH|unix.O_DIRECTORY) != 0)
	}
	return harmless && isBubblewrap(ev)
}

// makesMountPoint reports whether the call makes an empty start-up file in the project. A sandbox mounts over such a
// file, to keep what it confines from planting one. Nothing in the call says that the file will stay empty, so it may
// only be answered with intercept.CreateEmpty.
func (j *Judge) makesMountPoint(c *protect.Call, exclusive bool) bool {
	const writable, runnable = 0o222, 0o7111
	mode, creates := c.Event.CreationMode()
	path := c.Files[0].Path
	if !creates || mode&runnable != 0 || c.Exists || c.At[0].StartUp.Place == nil || !j.Gate.Allowlist.InProject(path) || j.Gate.Contained() {
		return false
	}
	// Claude Code makes this one itself, and leaves it there.
	if exclusive && c.Event.PID == j.Gate.Journal.RootPID && filepath.Base(path) == "config.worktree" {
		return true
	}
	return mode&writable == 0 && isBubblewrap(c.Event)
}
