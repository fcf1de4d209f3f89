package intercept

import "golang.org/x/sys/unix"

// CreateEmpty lets an open make its new file, but gives the caller a descriptor that cannot write to it.
// It is for an Event that has a CreationMode, and refuses any other.
func CreateEmpty(ev *Event) Verdict {
	if _, ok := ev.CreationMode(); !ok {
		return Deny()
	}
	return Verdict{action: allow, empty: true}
}

// CreationMode returns the mode that an open asks for, if it may create a file and has its flags in a register.
func (e *Event) CreationMode() (mode uint32, ok bool) {
	if open, isOpen := e.Op.(Open); !isOpen || open.Flags&(unix.O_CREAT|unix.O_PATH) != unix.O_CREAT {
		return 0, false
	}
	args, ok := e.asOpenat(e.args)
	return uint32(args[3]), ok
}

// asOpenat spells the arguments of the older kinds of open as openat takes them.
func (e *Event) asOpenat(args [6]uint64) (_ [6]uint64, ok bool) {
	workingDirectory := unix.AT_FDCWD
	switch e.Syscall {
	case "open":
		return [6]uint64{uint64(workingDirectory), args[0], args[1], args[2]}, true
	case "creat":
		return [6]uint64{uint64(workingDirectory), args[0], unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC, args[1]}, true
	}
	return args, e.Syscall == "openat"
}

// openEmpty turns the open at whose entry the thread is stopped into one that can only create its file, and read it.
func (c *trapped) openEmpty(saved unix.PtraceRegs, args [6]uint64) error {
	args, _ = c.asOpenat(args)
	args[2] = args[2]&^(unix.O_ACCMODE|unix.O_TRUNC) | unix.O_EXCL
	return replaceSyscall(c.TID, saved, unix.SYS_OPENAT, args)
}
