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

	// The kernel ignores the upper half of an int argument, so a condition must.
	intBits = 0xffffffff
)

// A Row is one trapped syscall.
type Row struct {
	Name         string
	AMD64, ARM64 int
	// Fast calls go to the notification listener, when there is one.
	Fast bool
	// When, if not empty, traps only the calls that meet one of its conditions.
	When []Condition
}

// A Condition tests one argument: that it is not null, or else that the bits
// in Mask equal Value.
type Condition struct {
	Arg         int
	NotNull     bool
	Mask, Value uint64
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
	return len(r.When) == 0 || slices.ContainsFunc(r.When, func(c Condition) bool {
		if c.NotNull {
			return args[c.Arg] != 0
		}
		return args[c.Arg]&c.Mask == c.Value
	})
}
