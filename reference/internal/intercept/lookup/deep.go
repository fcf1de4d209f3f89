package lookup

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/procfs"
)

// maxBeyond bounds the part of a name that is pieced together, and so the work of one lookup.
const maxBeyond = 16 << 10

// nameOfDeep names a folder whose name is too long for the kernel to give. It climbs to one that the kernel will name.
func (s *search) nameOfDeep(fd int) (name string, named bool) {
	s.Deep = true
	var held *os.File
	defer func() { held.Close() }()
	for beyond, at := "", fd; len(beyond) < maxBeyond; {
		parent, entry := placeOf(at)
		if parent == nil {
			break
		}
		held.Close()
		held, at, beyond = parent, int(parent.Fd()), "/"+entry+beyond
		if _, err := Readlink(unix.AT_FDCWD, procfs.OwnLink(at)); !errors.Is(err, unix.ENAMETOOLONG) {
			name, named = s.nameOf(at)
			return name + beyond, named
		}
	}
	s.fail(unix.ENAMETOOLONG)
	return "", false
}

// placeOf returns the folder that holds another, and its name there. It returns nil for any other kind of file, and for
// the root of a mount, whose files may have other names.
func placeOf(folder int) (parent *os.File, entry string) {
	fd, err := unix.Openat(folder, "..", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, ""
	}
	parent = os.NewFile(uintptr(fd), "..")
	if wanted := Identify(folder, ""); wanted.Mount == Identify(fd, "").Mount && IsLocal(fd) {
		entries, _ := parent.Readdirnames(0)
		for _, entry := range entries {
			if found, _ := identify(fd, entry, unix.AT_SYMLINK_NOFOLLOW|unix.AT_NO_AUTOMOUNT); found == wanted {
				return parent, entry
			}
		}
	}
	parent.Close()
	return nil, ""
}
