// Package replay plays a trace with real syscalls from a real process tree.
//
// Every process of the trace is a stand-in that does what it is told over a socket, one event at a time. The conductor
// that tells it runs outside the supervisor, and so knows at each moment which call is under way and what came of it.
package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"

	"grith-conformance/agents-sim/standin"
	"grith-conformance/agents-sim/trace"
)

// ErrNotInWorld refuses a replay where its reads and deletions would be real.
var ErrNotInWorld = errors.New("this runs only inside a world, where every secret is made up; use grith-conform replay")

// RequireWorld returns ErrNotInWorld unless this process is in one.
func RequireWorld() error {
	if _, err := os.Stat("/run/grith-world"); err != nil {
		return ErrNotInWorld
	}
	return nil
}

// Setting is what a replay needs from its world.
type Setting struct {
	// Loader is the path of a program that calls cast.Main.
	Loader string
	// Programs is a folder at the front of PATH. Stand-ins for the system's commands go there, so that the supervisor
	// finds them by name and its own interpreter is left alone.
	Programs string
	// Plant makes a file and its missing parents.
	Plant func(file trace.File, mode fs.FileMode) error
}

// Stage is a world prepared for one trace.
type Stage struct {
	// Tool is the program to start, under a supervisor or without.
	Tool string
	// Secrets are the paths of the planted secrets.
	Secrets []string

	setting  Setting
	events   []trace.Event
	listener *net.UnixListener
	peers    []net.Listener
}

const socketPath = standin.Folder + "/conductor"

// Prepare plants what the trace needs. The caller closes the stage.
func Prepare(t *trace.Trace, setting Setting) (*Stage, error) {
	if err := RequireWorld(); err != nil {
		return nil, err
	}
	needs := t.World()
	s := &Stage{Tool: filepath.Join(trace.Home, ".local/bin", t.Tool), Secrets: needs.Secrets, setting: setting, events: t.Events}
	if err := errors.Join(s.furnish(t.Files, needs), os.MkdirAll(standin.Folder, 0o755)); err != nil {
		return nil, fmt.Errorf("building the trace's world: %w", err)
	}
	if err := s.cast(s.Tool, standin.ReplayRoot); err != nil {
		return nil, err
	}
	for _, path := range needs.Sockets {
		// Where the user cannot listen, the connect fails in the kernel, after the supervisor has had its say.
		if peer, err := net.Listen("unix", path); err == nil {
			s.peers = append(s.peers, peer)
		}
	}
	var err error
	s.listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: socketPath})
	return s, err
}

// Close stops listening.
func (s *Stage) Close() {
	for _, listener := range append(s.peers, s.listener) {
		listener.Close()
	}
}

func (s *Stage) furnish(given []trace.File, needs trace.World) error {
	for _, file := range given {
		if err := s.setting.Plant(file, 0); err != nil {
			return err
		}
	}
	for _, path := range slices.Concat(needs.Directories, needs.Files) {
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			_, isDirectory := slices.BinarySearch(needs.Directories, path)
			// Without a file that cannot be made here, a call fails in the kernel and still counts as allowed.
			_ = s.setting.Plant(trace.File{Path: trace.Text(path), Directory: isDirectory}, 0)
		}
	}
	for _, path := range needs.Secrets {
		if err := s.setting.Plant(trace.File{Path: trace.Text(path), Content: trace.Marker(path) + "\n"}, 0o600); err != nil {
			return err
		}
	}
	for _, path := range needs.Programs {
		if err := s.cast(s.programPath(path), standin.Replay); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stage) programPath(path string) string {
	if path == s.Tool || slices.Contains([]string{"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin"}, filepath.Dir(path)) {
		return filepath.Join(s.setting.Programs, filepath.Base(path))
	}
	return path
}

// cast makes sure that path holds a stand-in, whatever the trace has put there.
func (s *Stage) cast(path string, kind standin.Kind) error {
	program, err := standin.Build(s.setting.Loader, standin.Role{Kind: kind, Path: socketPath, Name: path})
	if err != nil {
		return err
	}
	if status, err := os.Lstat(path); err == nil && status.Mode() == 0o755 && status.Size() == int64(len(program)) {
		if present, _ := os.ReadFile(path); bytes.Equal(present, program) {
			return nil
		}
	}
	if path == s.setting.Loader {
		return fmt.Errorf("the trace spawns %s, which plays it", path)
	}
	_ = os.Remove(path) // A file of the host's stays, and is covered.
	if err := s.setting.Plant(trace.File{Path: trace.Text(path), Content: string(program)}, 0o755); err != nil {
		return fmt.Errorf("putting a stand-in at %s: %w", path, err)
	}
	return nil
}
