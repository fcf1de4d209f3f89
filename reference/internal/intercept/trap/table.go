package trap

import "golang.org/x/sys/unix"

// beyondReading holds the flags with which an open does more than read a file that is there.
// O_TMPFILE includes O_DIRECTORY, whose value depends on the architecture.
const beyondReading = unix.O_ACCMODE | unix.O_CREAT | unix.O_TRUNC | unix.O_PATH | unix.O_TMPFILE&^unix.O_DIRECTORY

// low is met by an address below 2 GiB, whatever tag its top byte holds. The
// supervisor keeps its copies of arguments there.
func low(arg int) Condition { return Condition{Arg: arg, Mask: LowAddressMask} }

// withFlag narrows a condition to the calls that have a flag in another argument.
func (c Condition) withFlag(arg int, flag uint64) Condition {
	c.And = &Condition{Arg: arg, Mask: flag, Value: flag}
	return c
}

// Table lists every trapped syscall. After a change, run go generate.
var Table = []Row{
	// Opening, changing and listing files.
	{Name: "openat", AMD64: 257, ARM64: 56, Fast: true, SlowWith: Bits{2, beyondReading}},
	{Name: "open", AMD64: 2, ARM64: Absent, Fast: true, SlowWith: Bits{1, beyondReading}},
	{Name: "openat2", AMD64: 437, ARM64: 437},
	{Name: "creat", AMD64: 85, ARM64: Absent},
	{Name: "open_by_handle_at", AMD64: 304, ARM64: 265},
	{Name: "truncate", AMD64: 76, ARM64: 45},
	{Name: "ftruncate", AMD64: 77, ARM64: 46},
	{Name: "mknod", AMD64: 133, ARM64: Absent},
	{Name: "mknodat", AMD64: 259, ARM64: 33},
	{Name: "setxattr", AMD64: 188, ARM64: 5},
	{Name: "lsetxattr", AMD64: 189, ARM64: 6},
	{Name: "fsetxattr", AMD64: 190, ARM64: 7},
	{Name: "removexattr", AMD64: 197, ARM64: 14},
	{Name: "lremovexattr", AMD64: 198, ARM64: 15},
	{Name: "fremovexattr", AMD64: 199, ARM64: 16},
	{Name: "rename", AMD64: 82, ARM64: Absent},
	{Name: "renameat", AMD64: 264, ARM64: 38},
	{Name: "renameat2", AMD64: 316, ARM64: 276},
	{Name: "unlink", AMD64: 87, ARM64: Absent},
	{Name: "unlinkat", AMD64: 263, ARM64: 35},
	{Name: "rmdir", AMD64: 84, ARM64: Absent},
	{Name: "mkdir", AMD64: 83, ARM64: Absent},
	{Name: "mkdirat", AMD64: 258, ARM64: 34},
	{Name: "chmod", AMD64: 90, ARM64: Absent},
	{Name: "fchmod", AMD64: 91, ARM64: 52},
	{Name: "fchmodat", AMD64: 268, ARM64: 53},
	{Name: "fchmodat2", AMD64: 452, ARM64: 452},
	{Name: "symlink", AMD64: 88, ARM64: Absent},
	{Name: "symlinkat", AMD64: 266, ARM64: 36},
	{Name: "link", AMD64: 86, ARM64: Absent},
	{Name: "linkat", AMD64: 265, ARM64: 37},
	{Name: "chown", AMD64: 92, ARM64: Absent},
	{Name: "fchown", AMD64: 93, ARM64: 55},
	{Name: "lchown", AMD64: 94, ARM64: Absent},
	{Name: "fchownat", AMD64: 260, ARM64: 54},
	{Name: "getdents", AMD64: 78, ARM64: Absent, Fast: true},
	{Name: "getdents64", AMD64: 217, ARM64: 61, Fast: true},

	// The dynamic loader marks its maps MAP_DENYWRITE. They are most of all file
	// maps, and of files that it has just opened.
	{Name: "mmap", AMD64: 9, ARM64: 222, Fast: true, When: []Condition{
		{Arg: 3, Mask: unix.MAP_ANONYMOUS | unix.MAP_DENYWRITE},
		low(0).withFlag(3, unix.MAP_FIXED),
	}},

	// These may block, which a fast call must not: see restartInterrupted in intercept.
	{Name: "sendfile", AMD64: 40, ARM64: 71},
	{Name: "splice", AMD64: 275, ARM64: 76},
	{Name: "tee", AMD64: 276, ARM64: 77},

	// Newer than the compiled programs, which send all such calls to the tracer.
	{Name: "setxattrat", AMD64: 463, ARM64: 463},
	{Name: "removexattrat", AMD64: 466, ARM64: 466},
	{Name: "open_tree_attr", AMD64: 467, ARM64: 467},

	// Sockets.
	{Name: "socket", AMD64: 41, ARM64: 198},
	{Name: "connect", AMD64: 42, ARM64: 203},
	{Name: "bind", AMD64: 49, ARM64: 200},
	{Name: "listen", AMD64: 50, ARM64: 201},
	{Name: "sendto", AMD64: 44, ARM64: 206, When: []Condition{{Arg: 4, NotNull: true}}},
	{Name: "sendmsg", AMD64: 46, ARM64: 211},
	{Name: "sendmmsg", AMD64: 307, ARM64: 269},
	{Name: "recvfrom", AMD64: 45, ARM64: 207, Unjudged: true, When: []Condition{{Arg: 4, NotNull: true}}},
	{Name: "recvmsg", AMD64: 47, ARM64: 212, Unjudged: true},
	{Name: "recvmmsg", AMD64: 299, ARM64: 243, Unjudged: true},

	// Processes. ptrace reports every ordinary fork and clone by itself.
	{Name: "execve", AMD64: 59, ARM64: 221},
	{Name: "execveat", AMD64: 322, ARM64: 281},
	{Name: "clone", AMD64: 56, ARM64: 220, When: []Condition{{Arg: 0, Mask: unix.CLONE_UNTRACED, Value: unix.CLONE_UNTRACED}}},
	{Name: "clone3", AMD64: 435, ARM64: 435},
	{Name: "seccomp", AMD64: 317, ARM64: 277, When: []Condition{{Arg: 0, Mask: intBits, Value: unix.SECCOMP_SET_MODE_FILTER}}},
	{Name: "prctl", AMD64: 157, ARM64: 167, When: []Condition{
		{Arg: 0, Mask: intBits, Value: unix.PR_SET_SECCOMP},
		{Arg: 0, Mask: intBits, Value: unix.PR_SET_DUMPABLE},
		{Arg: 0, Mask: intBits, Value: unix.PR_SET_MM},
	}},
	{Name: "ioctl", AMD64: 16, ARM64: 29, When: []Condition{
		{Arg: 1, Mask: intBits, Value: unix.TIOCSTI},
		{Arg: 1, Mask: intBits, Value: unix.TIOCLINUX},
	}},
	{Name: "ptrace", AMD64: 101, ARM64: 117},
	{Name: "process_vm_readv", AMD64: 310, ARM64: 270},
	{Name: "process_vm_writev", AMD64: 311, ARM64: 271},
	{Name: "pidfd_getfd", AMD64: 438, ARM64: 438},
	{Name: "unshare", AMD64: 272, ARM64: 97},
	{Name: "setns", AMD64: 308, ARM64: 268},

	// Mounts.
	{Name: "mount", AMD64: 165, ARM64: 40},
	{Name: "umount2", AMD64: 166, ARM64: 39},
	{Name: "pivot_root", AMD64: 155, ARM64: 41},
	{Name: "chroot", AMD64: 161, ARM64: 51},
	{Name: "open_tree", AMD64: 428, ARM64: 428},
	{Name: "move_mount", AMD64: 429, ARM64: 429},
	{Name: "mount_setattr", AMD64: 442, ARM64: 442},
	{Name: "fsopen", AMD64: 430, ARM64: 430},
	{Name: "fsconfig", AMD64: 431, ARM64: 431},
	{Name: "fsmount", AMD64: 432, ARM64: 432},
	{Name: "fspick", AMD64: 433, ARM64: 433},

	// The kernel and the machine.
	{Name: "io_uring_setup", AMD64: 425, ARM64: 425},
	{Name: "io_uring_enter", AMD64: 426, ARM64: 426},
	{Name: "io_uring_register", AMD64: 427, ARM64: 427},
	{Name: "init_module", AMD64: 175, ARM64: 105},
	{Name: "finit_module", AMD64: 313, ARM64: 273},
	{Name: "delete_module", AMD64: 176, ARM64: 106},
	{Name: "kexec_load", AMD64: 246, ARM64: 104},
	{Name: "kexec_file_load", AMD64: 320, ARM64: 294},
	{Name: "sethostname", AMD64: 170, ARM64: 161},
	{Name: "setdomainname", AMD64: 171, ARM64: 162},
	{Name: "iopl", AMD64: 172, ARM64: Absent},
	{Name: "ioperm", AMD64: 173, ARM64: Absent},
	{Name: "swapon", AMD64: 167, ARM64: 224},
	{Name: "swapoff", AMD64: 168, ARM64: 225},
	{Name: "reboot", AMD64: 169, ARM64: 142},

	// These change what a descriptor or a relative path means, so they must not overtake a judged
	// call. close needs no trap: a closed number means nothing until a trapped call fills it again.
	{Name: "dup", AMD64: 32, ARM64: 23, Unjudged: true},
	{Name: "dup2", AMD64: 33, ARM64: Absent, Unjudged: true},
	{Name: "dup3", AMD64: 292, ARM64: 24, Unjudged: true},
	{Name: "fcntl", AMD64: 72, ARM64: 25, Unjudged: true, When: []Condition{
		{Arg: 1, Mask: intBits, Value: unix.F_DUPFD},
		{Arg: 1, Mask: intBits, Value: unix.F_DUPFD_CLOEXEC},
	}},
	{Name: "chdir", AMD64: 80, ARM64: 49, Unjudged: true},
	{Name: "fchdir", AMD64: 81, ARM64: 50, Unjudged: true},

	// These could change or replace the supervisor's copies of arguments.
	{Name: "munmap", AMD64: 11, ARM64: 215, Unjudged: true, When: []Condition{low(0)}},
	{Name: "mprotect", AMD64: 10, ARM64: 226, Unjudged: true, When: []Condition{low(0)}},
	{Name: "pkey_mprotect", AMD64: 329, ARM64: 288, Unjudged: true, When: []Condition{low(0)}},
	{Name: "madvise", AMD64: 28, ARM64: 233, Unjudged: true, When: []Condition{low(0)}},
	{Name: "mremap", AMD64: 25, ARM64: 216, Unjudged: true, When: []Condition{low(0), low(4).withFlag(3, unix.MREMAP_FIXED)}},
	{Name: "shmat", AMD64: 30, ARM64: 196, Unjudged: true, When: []Condition{low(1).withFlag(2, shmRemap)}},
	{Name: "process_madvise", AMD64: 440, ARM64: 440, Unjudged: true},

	// After these a caller may have fewer rights than the supervisor.
	{Name: "setuid", AMD64: 105, ARM64: 146, Unjudged: true},
	{Name: "setgid", AMD64: 106, ARM64: 144, Unjudged: true},
	{Name: "setreuid", AMD64: 113, ARM64: 145, Unjudged: true},
	{Name: "setregid", AMD64: 114, ARM64: 143, Unjudged: true},
	{Name: "setresuid", AMD64: 117, ARM64: 147, Unjudged: true},
	{Name: "setresgid", AMD64: 119, ARM64: 149, Unjudged: true},
	{Name: "setfsuid", AMD64: 122, ARM64: 151, Unjudged: true},
	{Name: "setfsgid", AMD64: 123, ARM64: 152, Unjudged: true},
	{Name: "setgroups", AMD64: 116, ARM64: 159, Unjudged: true},
	{Name: "capset", AMD64: 126, ARM64: 91, Unjudged: true},
	{Name: "landlock_restrict_self", AMD64: 446, ARM64: 446, Unjudged: true},
}
