package intercept

import (
	"context"
	"syscall"
)

// A Handler decides the calls of one process tree.
type Handler interface {
	// Decide is called from two threads, possibly at once. Other calls wait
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
	then   func(result int64)
	watch  bool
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
// something else, say through a swapped symlink, Decide gets a new Event.
func Later(decide func(context.Context) Verdict) Verdict {
	return Verdict{action: later, decide: decide}
}

// Then has done called with the result (a negated errno on failure) of an
// allowed call, before the thread goes on. It must not block. It is for
// Connect, Bind, Listen, Send and Receive only.
func (v Verdict) Then(done func(result int64)) Verdict {
	v.then = done
	return v
}

// Watch makes every later read and write of an allowed Connect's or Send's
// socket an Event, through any duplicate, in this process and the children
// that inherit it. They stop at every syscall until they close the socket,
// which is slow.
func (v Verdict) Watch() Verdict {
	v.watch = true
	return v
}

// Allows reports whether the call will run.
func (v Verdict) Allows() bool { return v.action == allow }
