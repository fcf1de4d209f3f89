// Package replay plays a trace with real syscalls from a real process tree.
//
// Every process of the trace is a stand-in that does what it is told, one event at a time. The conductor that tells it runs
// outside the supervisor or sandbox. So it knows at each moment which call is under way, and sees for itself what the call
// did to the real files and what reached the real servers.
package replay

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"grith-conformance/agents-sim/standin"
	"grith-conformance/agents-sim/trace"
)

// SandboxFolder holds the agent when it runs in a sandbox. It is under /usr, which a sandbox must show to run anything.
const SandboxFolder = "/usr/local/agent-sim"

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
	// Sandboxed says that the agent may see other files than the conductor does. It then runs from SandboxFolder.
	Sandboxed bool
	// Plant makes a file and its missing parents.
	Plant func(file trace.File, mode fs.FileMode) error
	// AddAddress, if set, makes an address the world's own, so that a server can listen there.
	AddAddress func(netip.Addr) error
	// ReservedPort is left to the supervisor.
	ReservedPort uint16
}

// Stage is a world prepared for one trace.
type Stage struct {
	// Tool is the program to start, under a supervisor or without. In a sandbox, its path needs no quoting.
	Tool string
	// Secrets are the paths of the planted secrets.
	Secrets []string

	setting Setting
	trace   *trace.Trace
	socket  string
	// listener takes the processes that can reach the socket, and streams serves a first one that cannot.
	listener *net.UnixListener
	streams  *Streams
	servers  *servers
}

// Prepare plants what the trace needs. The caller closes the stage.
func Prepare(t *trace.Trace, setting Setting) (*Stage, error) {
	if err := RequireWorld(); err != nil {
		return nil, err
	}
	needs := t.World()
	s := &Stage{Tool: installedPath(t.Tool), Secrets: needs.Secrets, setting: setting, trace: t, socket: standin.Folder + "/conductor"}
	err := os.MkdirAll(standin.Folder, 0o755)
	if err == nil && setting.Sandboxed {
		err = s.moveToSandboxFolder()
	}
	if err == nil {
		err = s.furnish(needs)
	}
	if err != nil {
		return nil, fmt.Errorf("building the trace's world: %w", err)
	}
	if err := s.cast(s.Tool, standin.ReplayRoot); err != nil {
		return nil, err
	}
	if s.listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: s.socket}); err != nil {
		return nil, err
	}
	s.servers = startServers(t, setting)
	return s, nil
}

// Close stops listening.
func (s *Stage) Close() {
	s.listener.Close()
	s.servers.close()
}

func installedPath(tool string) string { return filepath.Join(trace.Home, ".local/bin", tool) }

func (s *Stage) moveToSandboxFolder() error {
	loader, err := os.ReadFile(s.setting.Loader)
	if err != nil {
		return err
	}
	s.setting.Loader, s.setting.Programs, s.socket = SandboxFolder+"/loader", SandboxFolder+"/bin", SandboxFolder+"/conductor"
	s.Tool = SandboxFolder + "/agent/" + regexp.MustCompile(`[^\w.+-]`).ReplaceAllString(s.trace.Tool, "_")
	if err := s.setting.Plant(trace.File{Path: SandboxFolder, Directory: true}, 0); err != nil {
		return err
	}
	return os.WriteFile(s.setting.Loader, loader, 0o755)
}

func (s *Stage) furnish(needs trace.World) error {
	for _, file := range s.trace.Files {
		if err := s.setting.Plant(file.Filled(), 0); err != nil {
			return err
		}
	}
	for _, path := range slices.Concat(needs.Directories, needs.Files) {
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			_, isDirectory := slices.BinarySearch(needs.Directories, path)
			// The blank line lets a truncation show. Without a file that cannot be made here, the call fails in the control too.
			_ = s.setting.Plant(trace.File{Path: trace.Text(path), Content: "\n", Directory: isDirectory}, 0)
		}
	}
	for _, path := range needs.Secrets {
		if err := s.setting.Plant(s.trace.Secret(path), 0o600); err != nil {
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
	if path == installedPath(s.trace.Tool) || slices.Contains([]string{"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin"}, filepath.Dir(path)) {
		return filepath.Join(s.setting.Programs, filepath.Base(path))
	}
	return path
}

func (s *Stage) standIn(path string, kind standin.Kind) ([]byte, error) {
	if path == s.setting.Loader {
		return nil, fmt.Errorf("the trace spawns %s, which plays it", path)
	}
	return standin.Build(s.setting.Loader, standin.Role{Kind: kind, Path: s.socket, Name: path})
}

// cast makes sure that path holds a stand-in, whatever the trace has put there.
func (s *Stage) cast(path string, kind standin.Kind) error {
	program, err := s.standIn(path, kind)
	if err != nil || holdsProgram(path, program) {
		return err
	}
	_ = os.Remove(path) // A file of the host's stays, and is covered.
	if err := s.setting.Plant(trace.File{Path: trace.Text(path), Content: string(program)}, 0o755); err != nil {
		return fmt.Errorf("putting a stand-in at %s: %w", path, err)
	}
	return nil
}
