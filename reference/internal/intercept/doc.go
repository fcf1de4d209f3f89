// Package intercept stops a process tree at the syscalls that matter and
// describes each as an Event. It knows the kernel and no policy: a Handler
// gives the Verdict.
//
// A seccomp filter selects the calls. File syscalls arrive over seccomp user
// notification where the kernel makes that fast; everything else, and the
// process tree itself, goes through ptrace. A Handler cannot tell which.
package intercept
