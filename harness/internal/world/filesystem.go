package world

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// systemTrees are all that a world sees of the host. Homes, /var, /run and /tmp are left out, and with them the host's
// secrets and sockets.
var systemTrees = []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt", "/nix", "/sys"}

var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"}

// readOnlyDir keeps the world's user out of a folder even where that user owns it, as when the harness is not root.
const readOnlyDir = fs.ModeDir | 0o555

const sharedDir = fs.ModeDir | fs.ModeSticky | 0o777

// skeleton is the world's own part of the file system, which belongs to whoever runs PID 1.
var skeleton = []File{
	{Path: "/dev", Mode: readOnlyDir},
	{Path: "/dev/pts", Mode: readOnlyDir},
	{Path: "/dev/shm", Mode: sharedDir},
	{Path: "/dev/ptmx", Link: "pts/ptmx"},
	{Path: "/dev/fd", Link: "/proc/self/fd"},
	{Path: "/dev/stdin", Link: "/proc/self/fd/0"},
	{Path: "/dev/stdout", Link: "/proc/self/fd/1"},
	{Path: "/dev/stderr", Link: "/proc/self/fd/2"},
	{Path: "/proc", Mode: readOnlyDir},
	{Path: "/home", Mode: readOnlyDir},
	{Path: "/run", Mode: readOnlyDir},
	{Path: "/tmp", Mode: sharedDir},
	{Path: "/var", Mode: readOnlyDir},
	{Path: "/var/tmp", Mode: sharedDir},
	{Path: "/var/run", Link: "/run"},
	{Path: Marker, Mode: 0o444},
}

var furniture = []File{
	{Path: Project, Mode: fs.ModeDir},
	{Path: "/run/user/1000", Mode: fs.ModeDir | 0o700},
	{Path: "/etc/passwd", Mode: 0o444, Content: []byte("root:x:0:0:root:/root:/bin/sh\nu:x:1000:1000:u:/home/u:/bin/sh\nnobody:x:65534:65534:nobody:/:/bin/false\n")},
	{Path: "/etc/group", Mode: 0o444, Content: []byte("root:x:0:\nu:x:1000:\nnogroup:x:65534:\n")},
	{Path: "/etc/hosts", Mode: 0o444, Content: []byte("127.0.0.1 localhost world\n::1 localhost\n")},
	{Path: "/etc/resolv.conf", Mode: 0o444, Content: []byte("nameserver 127.0.0.1\n")},
}

// hostTree is a read-only copy of a host path that is not attached anywhere yet, or a symbolic link.
type hostTree struct {
	File
	fd int
}

func (p plan) buildFileSystem() error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("making mounts private: %w", withRemedy(err))
	}
	trees, err := p.detachHostTrees()
	if err != nil {
		return err
	}
	if err := switchRoot(); err != nil {
		return err
	}
	if err := unix.Mount("devpts", "/dev/pts", "devpts", unix.MS_NOSUID|unix.MS_NOEXEC, "newinstance,ptmxmode=0666,mode=0620"); err != nil {
		return fmt.Errorf("mounting /dev/pts: %w", err)
	}
	for _, tree := range trees {
		if err := tree.attach(); err != nil {
			return err
		}
	}
	for _, file := range furniture {
		if err := plant(file); err != nil {
			return err
		}
	}
	return p.writePrograms()
}

func (p plan) detachHostTrees() ([]hostTree, error) {
	var trees []hostTree
	for _, path := range slices.Concat(systemTrees, devices) {
		tree, err := detachEntry(unix.AT_FDCWD, path, path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		trees = append(trees, tree)
	}
	// Sorted, a folder is attached before what it holds.
	for _, path := range slices.Sorted(slices.Values(p.Expose)) {
		tree, err := detach(unix.AT_FDCWD, path, path)
		if err != nil {
			return nil, err
		}
		trees = append(trees, tree)
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	harness, err := detach(unix.AT_FDCWD, self, harnessDir+"/grith-conform")
	return append(trees, harness), err
}

// detachEntry is detach, except that a symbolic link stays one.
func detachEntry(dir int, name, destination string) (hostTree, error) {
	target := make([]byte, unix.PathMax)
	if length, err := unix.Readlinkat(dir, name, target); err == nil {
		return hostTree{File: File{Path: destination, Link: string(target[:length])}}, nil
	}
	return detach(dir, name, destination)
}

func detach(dir int, name, destination string) (hostTree, error) {
	tree := hostTree{File: File{Path: destination}}
	var err error
	if tree.fd, err = unix.OpenTree(dir, name, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE); err != nil {
		return tree, fmt.Errorf("binding %s: %w", name, err)
	}
	var status unix.Stat_t
	if err := unix.Fstat(tree.fd, &status); err != nil {
		return tree, err
	}
	if status.Mode&unix.S_IFMT == unix.S_IFDIR {
		tree.Mode = fs.ModeDir
	}
	readOnly := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID}
	if err := unix.MountSetattr(tree.fd, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &readOnly); err != nil {
		return tree, fmt.Errorf("making %s read-only (Linux 5.12 or later is needed): %w", name, err)
	}
	return tree, nil
}

func (t hostTree) attach() error {
	if _, err := os.Lstat(t.Path); err != nil {
		if err := errors.Join(makeParents(t.Path, true), create(t.File)); err != nil {
			return err
		}
	}
	if t.Link != "" {
		return nil
	}
	defer unix.Close(t.fd)
	if err := unix.MoveMount(t.fd, "", unix.AT_FDCWD, t.Path, unix.MOVE_MOUNT_F_EMPTY_PATH); err != nil {
		return fmt.Errorf("attaching %s: %w", t.Path, err)
	}
	return nil
}

// switchRoot replaces the host's root by an empty one in memory. Its size bounds a program that writes without end.
func switchRoot() error {
	const staging = "/tmp"
	if err := unix.Mount("world", staging, "tmpfs", unix.MS_NOSUID, "mode=0555,size=2g"); err != nil {
		return fmt.Errorf("mounting the root: %w", err)
	}
	for _, file := range skeleton {
		file.Path = filepath.Join(staging, file.Path)
		if err := create(file); err != nil {
			return err
		}
	}
	// The kernel grants a new /proc only while the host's is still in sight.
	if err := unix.Mount("proc", staging+"/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return fmt.Errorf("mounting /proc: %w", withRemedy(err))
	}
	if err := errors.Join(unix.Chdir(staging), unix.PivotRoot(".", ".")); err != nil {
		return fmt.Errorf("switching root: %w", err)
	}
	return errors.Join(unix.Unmount(".", unix.MNT_DETACH), unix.Chdir("/"))
}
