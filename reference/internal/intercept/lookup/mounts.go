package lookup

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"
)

// throughMounts finds the supervisor's name for a file that the caller knows
// by another, so that a bind mount cannot disguise it. A file that the
// supervisor has not mounted at all, as on a private tmpfs, keeps its name.
func (s *search) throughMounts(fd int, name string) string {
	id := int(Identify(fd, "").Mount)
	hasID := func(m *mountinfo.Info) bool { return m.ID == id }
	ours := readMounts("/proc/self/mountinfo")
	if slices.ContainsFunc(ours, hasID) {
		return name
	}
	theirs := readMounts(s.entry("mountinfo"))
	found := slices.IndexFunc(theirs, hasID)
	if found < 0 { // a detached mount: nothing says where its files come from
		s.Doubt = unix.EACCES
		return name
	}
	mount := theirs[found]
	root, _ := os.Readlink(s.entry("root"))
	below, _ := beneath(path.Join(root, mount.Mountpoint), name)
	inFileSystem := path.Join(mount.Root, below)
	if mount.FSType == "proc" {
		return path.Join("/proc", inFileSystem)
	}
	s.Private = mount.FSType == "tmpfs" &&
		!slices.ContainsFunc(ours, func(m *mountinfo.Info) bool { return m.Major == mount.Major && m.Minor == mount.Minor })
	for _, candidate := range ours {
		below, within := beneath(candidate.Root, inFileSystem)
		if ourName := path.Join(candidate.Mountpoint, below); within && IsAt(fd, ourName) {
			return ourName
		}
	}
	return name
}

// readMounts gives none when it fails, which throughMounts takes for doubt.
func readMounts(table string) []*mountinfo.Info {
	file, err := os.Open(table)
	if err != nil {
		return nil
	}
	defer file.Close()
	mounts, _ := mountinfo.GetMountsFromReader(file, nil)
	return mounts
}

// beneath returns the part of name below dir.
func beneath(dir, name string) (rest string, within bool) {
	return strings.CutPrefix(name+"/", strings.TrimSuffix(dir, "/")+"/")
}
