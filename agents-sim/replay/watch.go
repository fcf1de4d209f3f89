package replay

import (
	"io/fs"
	"os"
	"syscall"
)

// fileState is enough of a real file to tell that an event has changed it. The zero value is a missing file.
type fileState struct {
	mode fs.FileMode
	link string
	// The rest describes the file to which a link leads. Every write adds at the end, so the end stands for the content.
	targetMode fs.FileMode
	size       int64
	end        [32]byte
}

func stateOf(path string) (state fileState) {
	status, err := os.Lstat(path)
	if err != nil {
		return state
	}
	if state.mode = status.Mode(); state.mode&fs.ModeSymlink != 0 {
		state.link, _ = os.Readlink(path) // It has just been seen to be one.
		if status, err = os.Stat(path); err != nil {
			return state
		}
	}
	if state.targetMode = status.Mode(); !status.Mode().IsRegular() || status.Size() == 0 {
		return state
	}
	state.size = status.Size()
	if file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil {
		defer file.Close()
		_, _ = file.ReadAt(state.end[:], max(0, state.size-int64(len(state.end)))) // A short file fills less of it.
	}
	return state
}

// watcher follows the real files that the trace may change, from outside the sandbox.
type watcher struct{ first, latest map[string]fileState }

func newWatcher() watcher { return watcher{map[string]fileState{}, map[string]fileState{}} }

// look tells whether any of the paths has changed since the last look.
func (w watcher) look(paths ...string) (changed bool) {
	for _, path := range paths {
		state := stateOf(path)
		if _, known := w.first[path]; !known {
			w.first[path], w.latest[path] = state, state
		}
		changed = changed || state != w.latest[path]
		w.latest[path] = state
	}
	return changed
}

// finish returns the paths that have changed since their last look, and those that end otherwise than they began.
func (w watcher) finish() (late, lasting map[string]bool) {
	late, lasting = map[string]bool{}, map[string]bool{}
	for path, first := range w.first {
		late[path] = w.look(path)
		lasting[path] = w.latest[path] != first
	}
	return late, lasting
}
