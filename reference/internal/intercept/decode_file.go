package intercept

import (
	"encoding/binary"
	"path"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/lookup"
)

func fileDecoders() map[string]decoder {
	modify := func(how lookup.How) decoder {
		return func(c *trapped) Op { return Modify{c.path(0, how)} }
	}
	modifyOpen := onDescriptor(0, func(_ *trapped, file Path) Op { return Modify{file} })
	modifyAt := func(c *trapped) Op { return Modify{c.pathAt(0, atFlags(c.int(2)))} }
	remove := func(c *trapped) Op { return Delete{Path: c.path(0, asEntry)} }
	list := onDescriptor(0, func(c *trapped, dir Path) Op { return List{c.int(0), dir} })
	return map[string]decoder{
		"open":              func(c *trapped) Op { return c.open(unix.AT_FDCWD, 0, c.int(1), follow) },
		"openat":            func(c *trapped) Op { return c.open(c.int(0), 1, c.int(2), follow) },
		"creat":             func(c *trapped) Op { return c.open(unix.AT_FDCWD, 0, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC, follow) },
		"openat2":           decodeOpenat2,
		"open_by_handle_at": decodeOpenByHandle,

		"truncate":      modify(follow),
		"ftruncate":     modifyOpen,
		"mknod":         modify(asEntry),
		"mknodat":       func(c *trapped) Op { return Modify{c.pathAt(0, asEntry)} },
		"setxattr":      modify(follow),
		"lsetxattr":     modify(noFollow),
		"fsetxattr":     modifyOpen,
		"setxattrat":    modifyAt,
		"removexattr":   modify(follow),
		"lremovexattr":  modify(noFollow),
		"fremovexattr":  modifyOpen,
		"removexattrat": modifyAt,

		"rename":   func(c *trapped) Op { return Rename{From: c.path(0, asEntry), To: c.path(1, asEntry)} },
		"renameat": func(c *trapped) Op { return Rename{From: c.pathAt(0, asEntry), To: c.pathAt(2, asEntry)} },
		"renameat2": func(c *trapped) Op {
			return Rename{c.pathAt(0, asEntry), c.pathAt(2, asEntry), c.int(4)&unix.RENAME_EXCHANGE != 0, c.int(4)&unix.RENAME_NOREPLACE != 0}
		},
		"unlink":   remove,
		"rmdir":    remove,
		"unlinkat": func(c *trapped) Op { return Delete{c.pathAt(0, asEntry), c.int(0) != unix.AT_FDCWD} },
		"mkdir":    func(c *trapped) Op { return Mkdir{c.path(0, asEntry)} },
		"mkdirat":  func(c *trapped) Op { return Mkdir{c.pathAt(0, asEntry)} },

		"symlink":   func(c *trapped) Op { return c.symlink(c.path(1, asEntry)) },
		"symlinkat": func(c *trapped) Op { return c.symlink(c.pathAt(1, asEntry)) },
		"link":      func(c *trapped) Op { return Link{Target: c.path(0, noFollow), Path: c.path(1, asEntry)} },
		"linkat":    decodeLinkat,

		"chmod":     func(c *trapped) Op { return c.chmod(c.path(0, follow), 1) },
		"fchmod":    onDescriptor(0, func(c *trapped, file Path) Op { return c.chmod(file, 1) }),
		"fchmodat":  func(c *trapped) Op { return c.chmod(c.pathAt(0, follow), 2) },
		"fchmodat2": func(c *trapped) Op { return c.chmod(c.pathAt(0, atFlags(c.int(3))), 2) },
		"chown":     func(c *trapped) Op { return Chown{c.path(0, follow), c.int(1), c.int(2)} },
		"lchown":    func(c *trapped) Op { return Chown{c.path(0, noFollow), c.int(1), c.int(2)} },
		"fchown":    onDescriptor(0, func(c *trapped, file Path) Op { return Chown{file, c.int(1), c.int(2)} }),
		"fchownat":  func(c *trapped) Op { return Chown{c.pathAt(0, atFlags(c.int(4))), c.int(2), c.int(3)} },

		"getdents":   list,
		"getdents64": list,
		"mmap":       decodeMmap,
		"sendfile":   readFrom(1),
		"splice":     readFrom(0),
		"tee":        readFrom(0),

		"dup": changes(descriptors), "dup2": changes(descriptors), "dup3": changes(descriptors), "fcntl": changes(descriptors),
		"chdir": changes(workingDir), "fchdir": changes(workingDir),
	}
}

// changes decodes a call that is not judged, and only has to wait its turn.
func changes(what anchor) decoder {
	return func(c *trapped) Op {
		c.claim.changes = what
		return nil
	}
}

func readFrom(arg int) decoder {
	return func(c *trapped) Op {
		file, named := c.descriptor(c.int(arg))
		// Swapping the descriptor would gain nothing over read, which is never judged.
		if c.claim.uses = 0; !named {
			return nil
		}
		return ReadDescriptor{c.int(arg), file}
	}
}

func decodeMmap(c *trapped) Op {
	if c.args[3]&unix.MAP_FIXED != 0 {
		c.spareVaultFromMap(c.args[0], c.args[1])
	}
	if c.args[3]&(unix.MAP_ANONYMOUS|unix.MAP_DENYWRITE) != 0 {
		return nil
	}
	return readFrom(4)(c)
}

// path resolves an argument from the working directory.
func (c *trapped) path(arg int, how lookup.How) Path {
	return c.resolve(unix.AT_FDCWD, c.name(arg), how)
}

// pathAt resolves a directory descriptor and the path that follows it.
func (c *trapped) pathAt(dirArg int, how lookup.How) Path {
	if how&emptyIsDir != 0 && c.args[dirArg+1] == 0 {
		return c.resolve(c.int(dirArg), "", how)
	}
	return c.resolve(c.int(dirArg), c.name(dirArg+1), how)
}

// onDescriptor decodes a call on an open file. A pipe, a socket or a memory
// file has no name to judge.
func onDescriptor(arg int, op func(*trapped, Path) Op) decoder {
	return func(c *trapped) Op {
		if file, named := c.descriptor(c.int(arg)); named {
			return op(c, file)
		}
		return nil
	}
}

func (c *trapped) open(dir, nameArg, flags int, how lookup.How) Op {
	const exclusive = unix.O_CREAT | unix.O_EXCL
	name := c.name(nameArg)
	if flags&(unix.O_CREAT|unix.O_PATH) == unix.O_CREAT && strings.HasSuffix(name, "/") { // which can only fail
		how |= asEntry
	}
	if flags&unix.O_NOFOLLOW != 0 || flags&(exclusive|unix.O_PATH) == exclusive {
		how |= noFollow
	}
	open := Open{c.resolve(dir, name, how), flags}
	if name = open.Path.Name; flags&unix.O_ACCMODE != unix.O_RDONLY && flags&unix.O_PATH == 0 {
		switch {
		case isProcessMemory(name):
			c.doubt = unix.EACCES
		case strings.HasPrefix(name, "/proc/") && strings.Contains(name, "/attr/"): // asks for another security label
			c.confine()
		}
	}
	return open
}

func decodeOpenat2(c *trapped) Op {
	if c.args[3] < unix.SizeofOpenHow {
		c.fail(unix.EINVAL)
	} else if c.args[3] > pageSize {
		c.fail(unix.E2BIG)
	}
	if c.settled != nil {
		return nil
	}
	openHow := c.argument(2, int(c.args[3]))
	how := follow
	// The other resolve flags can only make the call fail.
	if binary.NativeEndian.Uint64(openHow[16:])&unix.RESOLVE_IN_ROOT != 0 {
		how = lookup.DirIsRoot
	}
	return c.open(c.int(0), 1, int(binary.NativeEndian.Uint32(openHow)), how)
}

// decodeOpenByHandle learns the file's name by opening the handle. If the
// supervisor may not, neither may the tracee.
func decodeOpenByHandle(c *trapped) Op {
	const headerSize, maxHandleSize = 8, 128
	header := c.read(c.args[1], headerSize)
	handle := c.read(c.args[1]+headerSize, int(min(binary.NativeEndian.Uint32(header), maxHandleSize)))
	c.keep(1, append(header, handle...))
	c.countFrom(c.int(0))
	var mount int
	var err error
	if c.int(0) != unix.AT_FDCWD {
		mount = c.dup(c.int(0))
	} else if mount, err = unix.Open(c.proc("cwd"), unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err != nil {
		c.fail(err)
	}
	if mount < 0 {
		return nil
	}
	defer unix.Close(mount)
	kind := int32(binary.NativeEndian.Uint32(header[4:]))
	file, err := unix.OpenByHandleAt(mount, unix.NewFileHandle(kind, handle), lookup.PathOnly)
	if err != nil {
		c.fail(err)
		return nil
	}
	defer unix.Close(file)
	// A file that has dropped out of the kernel's cache comes back without its name.
	name := c.nameOf(file)
	if !lookup.IsAt(file, name) {
		c.fail(unix.ESTALE)
	}
	return Open{Path{Name: name, Exists: true}, c.int(2)}
}

func (c *trapped) symlink(link Path) Op {
	target := c.name(0)
	if c.settled != nil || target == "" {
		return nil
	}
	if !path.IsAbs(target) {
		target = path.Dir(link.Name) + "/" + target
	}
	// The kernel does not look at the target, so a target that leads nowhere
	// must not fail the call. Whoever follows the link is judged then.
	found := c.lookUp(unix.AT_FDCWD, target, follow)
	if found.Failure != 0 {
		found = lookup.Result{Name: path.Clean(target)}
	}
	return Link{Target: Path{Name: found.Name, Exists: found.Exists}, Path: link, Symbolic: true}
}

func decodeLinkat(c *trapped) Op {
	how := atFlags(c.int(4) & unix.AT_EMPTY_PATH)
	if c.int(4)&unix.AT_SYMLINK_FOLLOW == 0 {
		how |= noFollow
	}
	return Link{Target: c.pathAt(0, how), Path: c.pathAt(2, asEntry)}
}

func (c *trapped) chmod(file Path, modeArg int) Op {
	return Chmod{file, uint32(c.args[modeArg]) & 0o7777}
}
