// Package intercept stops a process tree at the syscalls that matter and
// describes each as an Event. It knows the kernel and no policy: a Handler
// gives the Verdict.
//
// A seccomp filter selects the calls. Read-only opens, listings and maps arrive
// over seccomp user notification where the kernel makes that fast; everything
// else, and the process tree itself, goes through ptrace. A Handler cannot tell which.
//
// An allowed call does what its Event said. It runs on a copy of its arguments
// that the caller cannot change (vault.go), and no call that could change their
// meaning runs meanwhile (claim.go, traffic.go). See docs/reference/interception.md.
//
// The packages beneath it each know one part of the kernel: trap the seccomp
// filter, notify its listener, lookup paths, procfs /proc, and doorbell how to
// interrupt a blocked thread.
package intercept
