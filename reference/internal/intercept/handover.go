package intercept

import (
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// The listener cannot change a call's registers, and never hears of its end. So
// it lets the kernel go on only with a call that nothing can alter. The two most
// common others, a read-only open and a listing, it makes itself for a peer. The
// rest it diverts to the tracer.

// judgeNotified takes a call that the listener has received to its verdict.
func (t *Tree) judgeNotified(caller *tracee, r request, notification uint64) {
	if entry, _ := r.entry(); (entry.Name == "openat" || entry.Name == "open") && !t.isPeer(caller) {
		t.divert(&trapped{Event: Event{Thread: caller.Thread}, tracee: caller, notification: &notification})
		return
	}
	if c := t.decode(caller, r, &notification); c.settled != nil || c.claim.empty() || c.canBeServed() {
		t.judge(c)
	} else {
		t.divert(c)
	}
}

func (c *trapped) canBeServed() bool {
	switch op := c.Op.(type) {
	case Open:
		return !c.claim.jumps && (c.found.isOrdinary || !op.Path.Exists)
	case List:
		return c.Number == unix.SYS_GETDENTS64 && c.tree.isPeer(c.tracee)
	}
	return false
}

// serve carries out an allowed call that the listener has received.
func (t *Tree) serve(c *trapped, verdict Verdict) {
	served := true
	switch op := c.Op.(type) {
	case Open:
		served = t.handOver(c, op)
	default:
		if c.claim.empty() {
			t.listener.reply(*c.notification, verdict)
		} else {
			served = t.list(c)
		}
	}
	if !served {
		c.tracee.cleared.Store(&clearance{c, verdict})
		t.divert(c)
	}
}

// handOver opens the file that was judged, and gives the caller the descriptor.
// If anything is amiss it reports false, and the kernel will have the last word.
func (t *Tree) handOver(c *trapped, op Open) bool {
	if !op.Path.Exists {
		t.listener.reply(*c.notification, Fail(c.found.missing))
		return true
	}
	// Without O_NONBLOCK a lease, or a FIFO that has taken the name, would stall the listener.
	flags := op.Flags | unix.O_NONBLOCK | unix.O_NOCTTY | unix.O_CLOEXEC
	fd, err := openResolved(op.Path.Name, flags)
	if err != nil {
		return false
	}
	defer closeQuickly(fd)
	if identify(fd, "") != c.found.identity || flags&^op.Flags&unix.O_NONBLOCK != 0 && setStatusFlags(fd, op.Flags) != nil {
		return false
	}
	return t.traffic.whileHanding(&c.claim, func() { t.listener.install(c, fd, op.Flags&unix.O_CLOEXEC) })
}

const maxListing = 64 << 10

var listings = sync.Pool{New: func() any { return new([maxListing]byte) }}

// list reads a directory through a duplicate of the caller's descriptor, which no thread of the caller's can swap.
func (t *Tree) list(c *trapped) bool {

	fd, err := c.Dup(c.int(0))
	if err != nil {
		return false
	}
	defer closeQuickly(fd)
	if name, _ := c.nameOf(fd); name != c.Op.(List).Path.Name || !isLocal(fd) {
		return false
	}
	buffer := listings.Get().(*[maxListing]byte)
	defer listings.Put(buffer)
	size, err := unix.Getdents(fd, buffer[:min(uint32(c.args[2]), maxListing)])
	if err == nil {
		err = c.Write(c.args[1], buffer[:size])
	}
	verdict := Return(int64(size))
	if err != nil {
		verdict = Fail(errnoOf(err))
	}
	t.listener.reply(*c.notification, verdict)
	return true
}

// isLocal reports whether a file is on a file system that treats all of a user's
// processes alike, and that no process serves.
func isLocal(fd int) bool {
	const zfs = 0x2fc12fc1
	kind, err := fileSystemType(fd)
	return err == nil && slices.Contains([]uint32{
		unix.EXT4_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, unix.TMPFS_MAGIC, zfs,
		unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, unix.SQUASHFS_MAGIC, unix.EROFS_SUPER_MAGIC_V1,
		unix.SYSFS_MAGIC, unix.CGROUP_SUPER_MAGIC, unix.CGROUP2_SUPER_MAGIC,
	}, kind)
}
