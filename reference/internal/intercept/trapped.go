package intercept

import (
	"bytes"
	"maps"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/lookup"
	"grith-conformance/reference/internal/intercept/trap"
)

// A request is a syscall as the registers give it.
type request struct {
	foreign bool // made through another ABI, whose numbers are not ours
	number  int
	args    [6]uint64
}

// A trapped call is a stopped syscall on its way to a verdict.
type trapped struct {
	Event
	tree    *Tree
	tracee  *tracee
	request request

	// notification identifies the call to the listener; a ptrace stop has none.
	notification *notice
	// loaded marks the stop after an exec, where there is no call left to fail.
	loaded bool

	// settled, if set, answers the call without asking the Handler.
	settled *Verdict
	// doubt is why a path could not be followed to its end. The Handler judges
	// the part that is known, but the call fails either way.
	doubt syscall.Errno
	// afterwards, if set, sees the result of the call if it runs.
	afterwards func(result int64)

	claim  claim
	copied copied
	// found is what the last path led to.
	found     lookup.Found
	deep      bool // see lookup.Result
	needsTwin bool

	window *window
}

// A decoder reads a call's arguments. It returns nil if they hold nothing to judge.
type decoder func(*trapped) Op

type syscallEntry struct {
	*trap.Row
	decode decoder
}

var syscalls = sync.OnceValue(func() *[trap.LastKnown + 1]syscallEntry {
	var byNumber [trap.LastKnown + 1]syscallEntry
	byName := decoders()
	for i := range trap.Table {
		row := &trap.Table[i]
		if number := row.Number(nativeArch); number != trap.Absent {
			byNumber[number] = syscallEntry{row, byName[row.Name]}
		}
	}
	return &byNumber
})

func decoders() map[string]decoder {
	all := fileDecoders()
	maps.Copy(all, socketDecoders())
	maps.Copy(all, processDecoders())
	maps.Copy(all, vaultDecoders())
	maps.Copy(all, standingDecoders())
	return all
}

// entry returns the table's entry for the request, if the table traps it.
func (r request) entry() (syscallEntry, bool) {
	if r.foreign || r.number < 0 || r.number > trap.LastKnown {
		return syscallEntry{}, false
	}
	entry := syscalls()[r.number]
	return entry, entry.Row != nil && entry.Traps(r.args)
}

// isFast reports whether the filter sends the request to the listener, if there is one.
func (r request) isFast() bool {
	entry, listed := r.entry()
	return listed && entry.IsFast(r.args)
}

// decode returns the request as a call that is ready for a verdict.
func (t *Tree) decode(caller *tracee, r request, notification *notice) *trapped {
	c := servedCalls.Get().(*trapped)
	*c = trapped{
		Event: Event{Thread: caller.Thread, Number: r.number, args: r.args, twin: int(caller.twin.Load())},
		tree:  t, tracee: caller, request: r, notification: notification,
	}
	entry, listed := r.entry()
	switch {
	case r.foreign:
		c.Syscall, c.Op, c.doubt = "foreign", Hazard{ForeignABI}, unix.EPERM
	case r.number > trap.LastKnown:
		c.fail(unix.ENOSYS)
	case listed:
		c.window = windows.Get().(*window)
		c.window.filled = nil
		c.Syscall, c.Op = entry.Name, entry.decode(c)
		windows.Put(c.window)
		c.window = nil
		if c.deep && !mayGoDeep(c.Op) {
			c.fail(unix.ENAMETOOLONG)
		}
		c.completeClaim()
	}
	return c
}

// fail settles the call with the error that the kernel would most likely give.
// Decoding may go on with zero values; the first failure stands.
func (c *trapped) fail(err error) {
	if c.settled == nil {
		c.settled = new(Fail(lookup.ErrnoOf(err)))
	}
}

// int returns an argument of C type int, whose upper half the kernel ignores.
func (c *trapped) int(arg int) int { return int(int32(c.args[arg])) }

func (c *trapped) read(addr uint64, size int) []byte {
	data := make([]byte, size)
	if err := c.Read(addr, data); err != nil {
		c.fail(err)
	}
	return data
}

// argument reads the structure that an argument points to.
func (c *trapped) argument(arg, size int) []byte {
	data := c.read(c.args[arg], size)
	c.keep(arg, data)
	return data
}

// pageSize divides the size of a page on every supported machine.
const pageSize = 4096

// A window holds the stretch of tracee memory that was read last, since the
// strings of one call tend to lie together.
type window struct {
	start  uint64
	filled []byte
	buffer [pageSize]byte
}

var windows = sync.Pool{New: func() any { return new(window) }}

// shortRead is enough for most paths. The kernel copies it in a fraction of the time that a page takes.
const shortRead = 256

// from returns memory from addr to at most the end of its page; the next page may be unmapped.
func (c *trapped) from(addr uint64) []byte {
	w := c.window
	if addr < w.start || addr-w.start >= uint64(len(w.filled)) {
		size := pageSize - addr%pageSize
		if w.filled == nil {
			size = min(size, shortRead)
		}
		w.start, w.filled = addr, w.buffer[:size]
		if err := c.Read(addr, w.filled); err != nil {
			c.fail(err)
			w.filled = nil
		}
	}
	return w.filled[addr-w.start:]
}

// string reads a C string that takes at most limit bytes with its NUL.
func (c *trapped) string(addr uint64, limit int, tooLong syscall.Errno) string {
	var text string
	for c.settled == nil {
		piece, _, ended := bytes.Cut(c.from(addr+uint64(len(text))), []byte{0})
		text += string(piece)
		if len(text) >= limit {
			c.fail(tooLong)
		} else if ended {
			return text
		}
	}
	return ""
}

// name reads a path argument as it was written.
func (c *trapped) name(arg int) string {
	name := c.string(c.args[arg], unix.PathMax, unix.ENAMETOOLONG)
	if c.notification == nil {
		c.keep(arg, []byte(name))
	}
	return name
}
