package intercept

import (
	"sync"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/lookup"
)

// The listener cannot change a call's registers, and never hears of its end. So
// it lets the kernel go on only with a call that nothing can alter. The two most
// common others, a read-only open and a listing, it makes itself, unless the caller
// stands apart. The rest it diverts to the tracer.

// judgeNotified takes a call that the listener has received to its verdict.
func (t *Tree) judgeNotified(caller *tracee, r request, notification *notice) {
	if entry, _ := r.entry(); (entry.Name == "openat" || entry.Name == "open") && t.footingOf(caller) == apart {
		t.divert(&trapped{Event: Event{Thread: caller.Thread}, tracee: caller, notification: notification})
		return
	}
	if c := t.decode(caller, r, notification); c.settled != nil || c.claim.empty() || c.canBeServed() {
		t.judge(c)
	} else {
		t.divert(c)
	}
}

func (c *trapped) canBeServed() bool {
	switch c.Op.(type) {
	case Open:
		return !c.claim.jumps && c.found.IsOrdinary
	case List:
		return c.Number == unix.SYS_GETDENTS64 && c.tree.footingOf(c.tracee) != apart
	}
	return false
}

// serve carries out an allowed call that the listener has received.
func (t *Tree) serve(c *trapped, verdict Verdict) {
	served, stands := true, true
	switch op := c.Op.(type) {
	case Open:
		served, stands = t.handOver(c, op)
	default:
		if c.claim.empty() {
			t.reply(c, verdict)
		} else {
			served = t.list(c)
		}
	}
	if served {
		servedCalls.Put(c)
		return
	}
	if stands {
		c.tracee.cleared.Store(&clearance{c, verdict})
	}
	t.divert(c)
}

// servedCalls are free to be used again. They would be half of a routine open's garbage.
var servedCalls = sync.Pool{New: func() any { return new(trapped) }}

// handOver opens the file that was judged, and gives the caller the descriptor. If anything is amiss the call is not
// served, and the kernel will have the last word. The verdict stands unless it may have been of another file.
func (t *Tree) handOver(c *trapped, op Open) (served, stands bool) {
	if !op.Path.Exists {
		t.reply(c, Fail(c.found.Missing))
		return true, true
	}
	// Without O_NONBLOCK a lease, or a FIFO that has taken the name, would stall the listener.
	flags := op.Flags | unix.O_NONBLOCK | unix.O_NOCTTY | unix.O_CLOEXEC
	fd, err := c.notification.memo.Open(op.Path.Name, flags)
	if err == nil {
		defer lookup.CloseQuickly(fd)
	}
	stands = t.traffic.keptSince(c.notification.received, op.Path.Name)
	if err != nil || !stands || flags&^op.Flags&unix.O_NONBLOCK != 0 && setStatusFlags(fd, op.Flags) != nil {
		return false, stands
	}
	return t.traffic.whileHanding(&c.claim, func() { t.install(c, fd, op.Flags&unix.O_CLOEXEC) }), true
}

const maxListing = 64 << 10

var listings = sync.Pool{New: func() any { return new([maxListing]byte) }}

// list reads a directory through a duplicate of the caller's descriptor, which no thread of the caller's can swap.
func (t *Tree) list(c *trapped) bool {
	fd, err := c.Dup(c.int(0))
	if err != nil {
		return false
	}
	defer lookup.CloseQuickly(fd)
	if c.nameOf(fd) != c.Op.(List).Path.Name || !lookup.IsLocal(fd) {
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
		verdict = Fail(lookup.ErrnoOf(err))
	}
	t.reply(c, verdict)
	return true
}
