package intercept

import (
	"context"
	"net/netip"
	"syscall"
)

// A Handler decides the calls of one process tree.
type Handler interface {
	// Decide is called from several threads at once. Other calls may wait
	// behind it, so anything slower than a local round trip belongs in Later.
	// The Event may be kept.
	Decide(*Event) Verdict
	// Exited reports that a process has ended, so its id may be reused.
	Exited(pid int)
}

type action int

const (
	refuse action = iota
	allow
	emulate
	kill
	later
)

// A Verdict answers an Event. The zero Verdict refuses with EPERM.
type Verdict struct {
	action action
	result int64
	decide func(context.Context) Verdict
	sender func(netip.AddrPort) netip.AddrPort
	empty  bool // see CreateEmpty
}

// Allow lets the call run.
func Allow() Verdict { return Verdict{action: allow} }

// Deny fails the call with EPERM. The process lives on.
func Deny() Verdict { return Verdict{} }

// Fail fails the call with errno.
func Fail(errno syscall.Errno) Verdict { return Return(-int64(errno)) }

// Return skips the call and gives the caller result, for a Handler that has
// done the work itself.
func Return(result int64) Verdict { return Verdict{action: emulate, result: result} }

// Kill ends the calling process with SIGKILL; the call does not run.
func Kill() Verdict { return Verdict{action: kill} }

// Later holds the calling thread, and no other, while decide runs on a
// goroutine of its own. The context ends if the thread dies.
//
// The call is decoded again before it is allowed. If it has come to mean
// something else, say through a swapped symlink or folder, Decide gets a new Event.
func Later(decide func(context.Context) Verdict) Verdict {
	return Verdict{action: later, decide: decide}
}

// RewriteSender allows a Receive, and has the caller told that each datagram
// came from the address that rewrite gives for its true sender. The two must
// be of one family, and rewrite must not block.
func RewriteSender(rewrite func(actual netip.AddrPort) netip.AddrPort) Verdict {
	return Verdict{action: allow, sender: rewrite}
}

// Allows reports whether the call will run.
func (v Verdict) Allows() bool { return v.action == allow }

// returned is what the caller gets from a call that does not run.
func (v Verdict) returned() int64 {
	if v.action == emulate {
		return v.result
	}
	return -int64(syscall.EPERM)
}
