// Package world runs a function of the harness inside a throwaway machine: new user, mount, network and PID
// namespaces, an ordinary user, a made-up home, and the host's system folders read-only.
//
// The harness re-executes itself twice. The first copy is PID 1: it keeps its capabilities, builds the file system,
// reaps orphans and serves the few requests that need privilege. The second has no capability and runs the Task.
// When PID 1 ends, the kernel ends everything else in the world.
package world

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// What every world looks like from inside.
const (
	UID     = 1000
	Home    = "/home/u"
	Project = Home + "/projects/api"
	Port    = 3141
	// Marker exists only in a world, so that a program can refuse to run anywhere else.
	Marker = "/run/grith-world"

	harnessDir = "/conform"
)

// ErrNeedsWorld is returned in a scratch folder for what only namespaces can give.
var ErrNeedsWorld = errors.New("needs user namespaces")

// Options says what a world gets from the host.
type Options struct {
	// Expose lists absolute host paths that appear, read-only, at the same place inside.
	Expose []string
	// Env holds NAME=VALUE pairs added to the world's environment.
	Env []string
	// Programs maps a name on the world's PATH to the text of its script.
	Programs map[string]string
	// Scratch gives up isolation for machines that forbid namespaces: only a scratch home and a free port.
	Scratch bool
	// Stdin, Stdout and Stderr are the task's, when set.
	Stdin, Stdout, Stderr *os.File `json:"-"`
}

// Shows reports whether a path means something inside the world: it is the host's, or of a folder that the world makes.
func (o Options) Shows(path string) bool {
	trees := slices.Concat(systemTrees, o.Expose, []string{Home, "/proc", "/dev", "/run"})
	return slices.ContainsFunc(trees, func(tree string) bool {
		return strings.HasPrefix(path+"/", tree+"/") || strings.HasPrefix(tree, strings.TrimSuffix(path, "/")+"/")
	})
}

// File is something to plant in a world. Missing parents are made too.
type File struct {
	Path    string
	Content []byte
	// Mode holds the permissions, with fs.ModeDir for a directory. Zero means 0644, or 0755 for a directory.
	Mode fs.FileMode
	// Link makes the file a symbolic link to this target.
	Link string
}

// plan is what the harness tells a world's first process.
type plan struct {
	Options
	Task string
	// Root is the scratch folder that stands for "/", and empty in a real world.
	Root string
	Port int
	// Path is the PATH of the harness, whose folders in the host's system trees stay usable.
	Path string
}
