package world

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// plant gives the world's user a file anywhere. The host is never written: all of its mounts are read-only, so a file
// that belongs in one is laid over it.
func plant(file File) error {
	folder := filepath.Dir(file.Path)
	existing, err := os.Lstat(file.Path)
	switch {
	case err == nil && existing.IsDir() && file.Mode.IsDir():
		return nil
	case err == nil && (isHosts(folder) || shadowed[folder]):
		return cover(file)
	}
	if err := makeParents(file.Path, false); err != nil {
		return err
	}
	if err := create(file); err != nil {
		return err
	}
	return os.Lchown(file.Path, UID, UID)
}

// makeParents makes the missing folders above path. Those that only lead to a mount are not the user's to change,
// except in the home.
func makeParents(path string, forMount bool) error {
	parent := filepath.Dir(path)
	if _, err := os.Stat(parent); err == nil {
		if isHosts(parent) {
			return shadow(parent)
		}
		return nil
	}
	if err := makeParents(parent, forMount); err != nil {
		return err
	}
	if relative, _ := filepath.Rel(Home, parent); forMount && !filepath.IsLocal(relative) {
		return create(File{Path: parent, Mode: readOnlyDir})
	}
	return errors.Join(os.Mkdir(parent, 0o755), os.Lchown(parent, UID, UID))
}

func create(file File) error {
	if file.Link != "" {
		return os.Symlink(file.Link, file.Path)
	}
	var err error
	if file.Mode.IsDir() {
		err = os.MkdirAll(file.Path, 0o755)
	} else {
		err = os.WriteFile(file.Path, file.Content, 0o644)
	}
	if err != nil || file.Mode.Perm() == 0 {
		return err
	}
	return os.Chmod(file.Path, file.Mode)
}

func isHosts(dir string) bool {
	var status unix.Statfs_t
	return unix.Statfs(dir, &status) == nil && status.Flags&unix.ST_RDONLY != 0
}

// cover mounts a new file over one of the host's.
func cover(file File) error {
	staging, err := os.MkdirTemp(harnessDir, "cover")
	if err != nil {
		return err
	}
	staged := file
	staged.Path = filepath.Join(staging, "file")
	if err := errors.Join(create(staged), os.Lchown(staged.Path, UID, UID)); err != nil {
		return err
	}
	fd, err := unix.OpenTree(unix.AT_FDCWD, staged.Path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_SYMLINK_NOFOLLOW)
	if err != nil {
		return fmt.Errorf("covering %s: %w", file.Path, err)
	}
	return hostTree{File: File{Path: file.Path}, fd: fd}.attach()
}

// shadowed has the folders that are now in memory, but whose entries are still the host's.
var shadowed = map[string]bool{}

// shadow replaces a host folder by one in memory with the same entries, so that more can be added.
func shadow(dir string) error {
	original, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer original.Close()
	names, err := original.Readdirnames(0)
	if err != nil {
		return err
	}
	if err := unix.Mount("shadow", dir, "tmpfs", unix.MS_NOSUID, "mode=0555,size=256m"); err != nil {
		return fmt.Errorf("shadowing %s: %w", dir, err)
	}
	shadowed[dir] = true
	for _, name := range names {
		tree, err := detachEntry(int(original.Fd()), name, filepath.Join(dir, name))
		if err != nil {
			return err
		}
		if err := tree.attach(); err != nil {
			return err
		}
	}
	return nil
}

func mountDisk(path string, kibibytes int) error {
	if err := plant(File{Path: path, Mode: fs.ModeDir}); err != nil {
		return err
	}
	return unix.Mount("disk", path, "tmpfs", unix.MS_NOSUID, fmt.Sprintf("mode=0755,uid=%d,gid=%d,size=%dk", UID, UID, kibibytes))
}
