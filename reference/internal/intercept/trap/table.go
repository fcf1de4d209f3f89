package trap

import "golang.org/x/sys/unix"

// Table lists every trapped syscall. After a change, run go generate.
var Table = []Row{
	// Opening, changing and listing files.
	{Name: "openat", AMD64: 257, ARM64: 56, Fast: true},
	{Name: "open", AMD64: 2, ARM64: Absent, Fast: true},
	{Name: "openat2", AMD64: 437, ARM64: 437, Fast: true},
	{Name: "creat", AMD64: 85, ARM64: Absent, Fast: true},
	{Name: "open_by_handle_at", AMD64: 304, ARM64: 265, Fast: true},
	{Name: "truncate", AMD64: 76, ARM64: 45, Fast: true},
	{Name: "ftruncate", AMD64: 77, ARM64: 46, Fast: true},
	{Name: "mknod", AMD64: 133, ARM64: Absent, Fast: true},
	{Name: "mknodat", AMD64: 259, ARM64: 33, Fast: true},
	{Name: "setxattr", AMD64: 188, ARM64: 5, Fast: true},
	{Name: "lsetxattr", AMD64: 189, ARM64: 6, Fast: true},
	{Name: "fsetxattr", AMD64: 190, ARM64: 7, Fast: true},
	{Name: "removexattr", AMD64: 197, ARM64: 14, Fast: true},
	{Name: "lremovexattr", AMD64: 198, ARM64: 15, Fast: true},
	{Name: "fremovexattr", AMD64: 199, ARM64: 16, Fast: true},
	{Name: "rename", AMD64: 82, ARM64: Absent, Fast: true},
	{Name: "renameat", AMD64: 264, ARM64: 38, Fast: true},
	{Name: "renameat2", AMD64: 316, ARM64: 276, Fast: true},
	{Name: "unlink", AMD64: 87, ARM64: Absent, Fast: true},
	{Name: "unlinkat", AMD64: 263, ARM64: 35, Fast: true},
	{Name: "rmdir", AMD64: 84, ARM64: Absent, Fast: true},
	{Name: "mkdir", AMD64: 83, ARM64: Absent, Fast: true},
	{Name: "mkdirat", AMD64: 258, ARM64: 34, Fast: true},
	{Name: "chmod", AMD64: 90, ARM64: Absent, Fast: true},
	{Name: "fchmod", AMD64: 91, ARM64: 52, Fast: true},
	{Name: "fchmodat", AMD64: 268, ARM64: 53, Fast: true},
	{Name: "fchmodat2", AMD64: 452, ARM64: 452, Fast: true},
	{Name: "symlink", AMD64: 88, ARM64: Absent, Fast: true},
	{Name: "symlinkat", AMD64: 266, ARM64: 36, Fast: true},
	{Name: "link", AMD64: 86, ARM64: Absent, Fast: true},
	{Name: "linkat", AMD64: 265, ARM64: 37, Fast: true},
	{Name: "chown", AMD64: 92, ARM64: Absent, Fast: true},
	{Name: "fchown", AMD64: 93, ARM64: 55, Fast: true},
	{Name: "lchown", AMD64: 94, ARM64: Absent, Fast: true},
	{Name: "fchownat", AMD64: 260, ARM64: 54, Fast: true},
	{Name: "getdents", AMD64: 78, ARM64: Absent, Fast: true},
	{Name: "getdents64", AMD64: 217, ARM64: 61, Fast: true},

	// The dynamic loader marks its maps MAP_DENYWRITE. They are most of all file
	// maps, and of files that it has just opened.
	{Name: "mmap", AMD64: 9, ARM64: 222, Fast: true, When: []Condition{{Arg: 3, Mask: unix.MAP_ANONYMOUS | unix.MAP_DENYWRITE}}},

	// These may block, which a fast call must not: see restartInterrupted in intercept.
	{Name: "sendfile", AMD64: 40, ARM64: 71},
	{Name: "splice", AMD64: 275, ARM64: 76},
	{Name: "tee", AMD64: 276, ARM64: 77},

	// Newer than the compiled programs, which send all such calls to the tracer.
	{Name: "setxattrat", AMD64: 463, ARM64: 463},
	{Name: "removexattrat", AMD64: 466, ARM64: 466},
	{Name: "open_tree_attr", AMD64: 467, ARM64: 467},

	// Sockets. Descriptors are looked up when used, so close, dup and fcntl need no trap.
	{Name: "socket", AMD64: 41, ARM64: 198, Fast: true},
	{Name: "connect", AMD64: 42, ARM64: 203},
	{Name: "bind", AMD64: 49, ARM64: 200},
	{Name: "listen", AMD64: 50, ARM64: 201},
	{Name: "sendto", AMD64: 44, ARM64: 206, When: []Condition{{Arg: 4, NotNull: true}}},
	{Name: "sendmsg", AMD64: 46, ARM64: 211},
	{Name: "sendmmsg", AMD64: 307, ARM64: 269},
	{Name: "recvfrom", AMD64: 45, ARM64: 207, When: []Condition{{Arg: 4, NotNull: true}}},
	{Name: "recvmsg", AMD64: 47, ARM64: 212},
	{Name: "recvmmsg", AMD64: 299, ARM64: 243},

	// Processes. ptrace reports every ordinary fork and clone by itself.
	{Name: "execve", AMD64: 59, ARM64: 221},
	{Name: "execveat", AMD64: 322, ARM64: 281},
	{Name: "clone", AMD64: 56, ARM64: 220, When: []Condition{{Arg: 0, Mask: unix.CLONE_UNTRACED, Value: unix.CLONE_UNTRACED}}},
	{Name: "clone3", AMD64: 435, ARM64: 435},
	{Name: "seccomp", AMD64: 317, ARM64: 277, When: []Condition{{Arg: 0, Mask: intBits, Value: unix.SECCOMP_SET_MODE_FILTER}}},
	{Name: "prctl", AMD64: 157, ARM64: 167, When: []Condition{
		{Arg: 0, Mask: intBits, Value: unix.PR_SET_SECCOMP},
		{Arg: 0, Mask: intBits, Value: unix.PR_SET_DUMPABLE},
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
}
