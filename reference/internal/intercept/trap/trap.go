// Package trap owns the table of trapped syscalls and the seccomp programs
// that libseccomp compiles from it.
package trap

//go:generate env CGO_ENABLED=1 go run -tags libseccomp ./compile

import (
	"slices"

	"golang.org/x/sys/unix"
)

const (
	// Absent is the number of a syscall that an architecture lacks.
	Absent = -1
	// FirstUncompiled is the first syscall number that libseccomp 2.5 cannot
	// name. From there on every call goes to the tracer, x32 calls among them.
	FirstUncompiled = 463
	// LastKnown is the newest syscall that was weighed for the table. A later
	// one might do anything.
	LastKnown = 471
	// Mark is the data of our SECCOMP_RET_TRACE, which tells it from one
	// returned by a tracee's own filter.
	Mark = 0x6772
	// LowAddressMask leaves nothing of an address below 2 GiB.
	LowAddressMask = 0x00ff_ffff_8000_0000

	shmRemap = 0x4000 // SHM_REMAP

	// The kernel ignores the upper half of an int argument, so a condition must.
	intBits = 0xffffffff
)

// A Row is one trapped syscall.
type Row struct {
	Name         string
	AMD64, ARM64 int
	// Fast calls go to the notification listener, when there is one, unless they have any of SlowWith.
	Fast     bool
	SlowWith Bits
	// Unjudged calls are trapped for the supervisor's own needs, and are no part of the specification.
	Unjudged bool
	// When, if not empty, traps only the calls that meet one of its conditions.
	When []Condition
}

// Bits are some of the flags in one argument.
type Bits struct {
	Arg  int
	Mask uint64
}

// A Condition tests one argument: that it is not null, or else that the bits
// in Mask equal Value. And, if set, must hold as well.
type Condition struct {
	Arg         int
	NotNull     bool
	Mask, Value uint64
	And         *Condition
}

func (c *Condition) holds(args [6]uint64) bool {
	switch {
	case c.And != nil && !c.And.holds(args):
		return false
	case c.NotNull:
		return args[c.Arg] != 0
	}
	return args[c.Arg]&c.Mask == c.Value
}

// Number returns the row's number on an architecture, named by its AUDIT_ARCH value.
func (r *Row) Number(arch uint32) int {
	if arch == unix.AUDIT_ARCH_AARCH64 {
		return r.ARM64
	}
	return r.AMD64
}

// Traps reports whether a call with these arguments is trapped.
func (r *Row) Traps(args [6]uint64) bool {
	return len(r.When) == 0 || slices.ContainsFunc(r.When, func(c Condition) bool { return c.holds(args) })
}

// IsFast reports whether a trapped call with these arguments goes to the listener.
func (r *Row) IsFast(args [6]uint64) bool { return r.Fast && args[r.SlowWith.Arg]&r.SlowWith.Mask == 0 }
