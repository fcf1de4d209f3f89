package intercept

import (
	"cmp"
	"path"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/lookup"
	"grith-conformance/reference/internal/intercept/procfs"
)

// How a syscall treats its path.
const (
	follow     lookup.How = 0
	noFollow              = lookup.NoFollow
	emptyIsDir            = lookup.EmptyIsDir
	// asEntry is for a call that makes, moves or removes a name.
	asEntry = lookup.NoFollow | lookup.IgnoreSlash
)

func atFlags(flags int) (how lookup.How) {
	if flags&unix.AT_SYMLINK_NOFOLLOW != 0 {
		how |= noFollow
	}
	if flags&unix.AT_EMPTY_PATH != 0 {
		how |= emptyIsDir
	}
	return how
}

func (c *trapped) caller() lookup.Caller {
	return lookup.Caller{PID: c.PID, TID: c.TID, ViewsDiffer: c.tree.viewsDiffer.Load()}
}

// lookUp has no effect on the call.
func (c *trapped) lookUp(dir int, name string, how lookup.How) lookup.Result {
	caller := c.caller()
	if c.notification != nil {
		caller.Memo = c.notification.memo
	}
	// A descriptor that is handed over must be on the caller's own mount, even where that is a mere copy of ours.
	caller.SharesView = !caller.ViewsDiffer && caller.Memo == nil || c.tree.footingOf(c.tracee) == peer
	return caller.Resolve(dir, name, how)
}

// resolve finds the file that the caller means by name, starting at dir, and has the call claim the way there.
func (c *trapped) resolve(dir int, name string, how lookup.How) Path {
	switch {
	case c.settled != nil:
		return Path{}
	case name == "" && how&emptyIsDir == 0:
		c.fail(unix.ENOENT)
		return Path{}
	case name == "":
		file, _ := c.descriptor(dir)
		c.found = lookup.Found{Identity: lookup.Identify(unix.AT_FDCWD, procfs.Link(c.TID, dir))}
		return file
	}
	if !path.IsAbs(name) || how&lookup.DirIsRoot != 0 {
		c.countFrom(dir)
	}
	result := c.lookUp(dir, name, how)
	c.found = result.Found
	c.claim.restOn(result.Basis)
	return c.accept(result)
}

// accept makes a lookup's failure, or its doubt, the call's.
func (c *trapped) accept(result lookup.Result) Path {
	if result.Failure != 0 {
		c.fail(result.Failure)
	}
	c.doubt, c.deep = cmp.Or(result.Doubt, c.doubt), c.deep || result.Deep
	return Path{result.Name, result.Exists, result.Private}
}

// mayGoDeep reports whether a call can be judged by the name of a folder alone. A Handler cannot look up a name that is
// longer than PATH_MAX, so it would miss whatever a deep folder holds.
func mayGoDeep(op Op) bool {
	switch op := op.(type) {
	case Open:
		return op.Access() == Read
	case List, Mkdir, Delete:
		return true
	}
	return false
}

// descriptor returns the file behind one of the caller's descriptors, and
// whether it has a place in the file system.
func (c *trapped) descriptor(fd int) (file Path, named bool) {
	c.countFrom(fd)
	result, named := c.caller().Target(procfs.Link(c.TID, fd))
	if file = c.accept(result); !named {
		file = Path{Name: procfs.OwnLink(fd), Exists: true}
	}
	return file, named
}

// nameOf returns the name of a file of the caller's that the supervisor has opened too.
func (c *trapped) nameOf(fd int) string {
	result, _ := c.caller().Describe(fd)
	return c.accept(result).Name
}
