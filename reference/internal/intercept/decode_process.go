package intercept

import (
	"encoding/binary"
	"errors"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/lookup"
	"grith-conformance/reference/internal/intercept/procfs"
)

// The kernel's own limits on one argument of a program, and on all together.
const (
	maxArgument  = 32 * pageSize
	maxArguments = 6 << 20
)

func processDecoders() map[string]decoder {
	memoryAccess := func(c *trapped) Op {
		if access := c.crossProcess(c.int(0)); access.PID != c.PID && access.PID != c.TID {
			return access
		}
		return nil
	}
	target := func(c *trapped) Op { return c.mount("", c.path(0, follow).Name, "") }
	targetAt := func(c *trapped) Op { return c.mount("", c.pathAt(0, emptyIsDir).Name, "") }
	sourceAt := func(c *trapped) Op { return c.mount(c.pathAt(0, emptyIsDir).Name, "", "") }
	unnamed := func(c *trapped) Op { return c.mount("", "", "") }

	all := map[string]decoder{
		"execve":   func(c *trapped) Op { return c.exec(unix.AT_FDCWD, 0, follow) },
		"execveat": func(c *trapped) Op { return c.exec(c.int(0), 1, atFlags(c.int(4))) },
		"clone":    (*trapped).untracedClone,
		"clone3":   decodeClone3,
		"seccomp": func(c *trapped) Op {
			if c.args[2] == 0 { // how libraries ask whether a flag is supported
				return nil
			}
			return InstallFilter{Listener: c.int(1)&unix.SECCOMP_FILTER_FLAG_NEW_LISTENER != 0}
		},
		"prctl": decodePrctl,

		"ptrace": func(c *trapped) Op {
			if c.args[0] == unix.PTRACE_TRACEME {
				return nil
			}
			return c.crossProcess(c.int(1))
		},
		"process_vm_readv":  memoryAccess,
		"process_vm_writev": memoryAccess,
		"pidfd_getfd":       decodePidfdGetfd,

		"unshare": func(c *trapped) Op {
			c.changeStanding()
			return Namespace{c.args[0]}
		},
		"setns": func(c *trapped) Op {
			c.tree.viewsDiffer.Store(true)
			c.claim.remounts = true
			return Namespace{uint64(uint32(c.args[1]))}
		},

		"mount":          decodeMount,
		"umount2":        target,
		"chroot":         target,
		"pivot_root":     func(c *trapped) Op { return c.mount(c.path(1, follow).Name, c.path(0, follow).Name, "") },
		"open_tree":      sourceAt,
		"open_tree_attr": sourceAt,
		"move_mount":     func(c *trapped) Op { return c.mount("", c.pathAt(2, emptyIsDir).Name, "") },
		"mount_setattr":  targetAt,
		"fspick":         targetAt,
		"fsopen":         func(c *trapped) Op { return c.mount("", "", c.name(0)) },
		"fsconfig":       decodeFsconfig,
		"fsmount":        unnamed,
	}
	for kind, names := range map[HazardKind]string{
		IOURing:        "io_uring_setup io_uring_enter io_uring_register",
		KernelModule:   "init_module finit_module delete_module",
		Kexec:          "kexec_load kexec_file_load",
		ArchPrivileged: "sethostname setdomainname iopl ioperm swapon swapoff reboot",
		TerminalInput:  "ioctl",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = func(*trapped) Op { return Hazard{kind} }
		}
	}
	return all
}

func (c *trapped) exec(dir, nameArg int, how lookup.How) Op {
	name := c.name(nameArg)
	exec := Exec{Path: c.resolve(dir, name, how), Typed: name, Args: c.argv(c.args[nameArg+1])}
	if !path.IsAbs(name) {
		base, _ := os.Readlink(procfs.Link(c.TID, dir))
		exec.Typed = path.Join(base, name)
	}
	return exec
}

func (c *trapped) argv(addr uint64) []string {
	var pointers []uint64
	for ; addr != 0 && c.settled == nil; addr += wordSize {
		word := c.from(addr)
		if len(word) < wordSize {
			word = c.read(addr, wordSize)
		}
		pointer := binary.NativeEndian.Uint64(word)
		if pointer == 0 {
			break
		}
		if pointers = append(pointers, pointer); len(pointers)*wordSize > maxArguments {
			c.fail(unix.E2BIG)
		}
	}
	args, total := make([]string, len(pointers)), 0
	for i, pointer := range pointers {
		args[i] = c.string(pointer, maxArgument, unix.E2BIG)
		if total += len(args[i]); total > maxArguments {
			c.fail(unix.E2BIG)
		}
	}
	return args
}

// decodeLoaded describes the program that an exec has just loaded, unless it
// is the one that was allowed.
func (t *Tree) decodeLoaded(caller *tracee, allowed *trapped) *trapped {
	c := &trapped{Event: Event{Thread: caller.Thread, Syscall: "execve", Number: unix.SYS_EXECVE}, tree: t, tracee: caller, loaded: true}
	args, err := c.Args()
	if err != nil {
		c.fail(err)
	}
	program, _ := c.caller().Target(c.proc("exe"))
	name := c.accept(program).Name
	if loaded := (Exec{Path: Path{Name: name, Exists: true}, Typed: name, Args: args, Loaded: true}); allowed == nil || !allowed.starts(loaded) {
		c.Op = loaded
	}
	return c
}

// starts reports whether an allowed exec was of the very file, and with the arguments, that the kernel has loaded.
func (c *trapped) starts(loaded Exec) bool {
	asked := c.Op.(Exec)
	return asked.Path == loaded.Path && slices.Equal(asked.Args, loaded.Args) &&
		c.found.Identity == lookup.Identify(unix.AT_FDCWD, Thread{TID: c.PID}.proc("exe"))
}

func (c *trapped) untracedClone() Op {
	c.doubt = unix.EPERM
	return Hazard{UntracedClone}
}

func decodeClone3(c *trapped) Op {
	if c.args[1] < wordSize || c.args[1] > pageSize { // the kernel refuses these unread
		return nil
	}
	if binary.NativeEndian.Uint64(c.argument(0, int(c.args[1])))&unix.CLONE_UNTRACED != 0 {
		return c.untracedClone()
	}
	return nil
}

func decodePrctl(c *trapped) Op {
	switch {
	case c.int(0) == unix.PR_SET_SECCOMP && c.args[1] == unix.SECCOMP_MODE_FILTER:
		return InstallFilter{}
	case c.int(0) == unix.PR_SET_DUMPABLE && c.args[1] == 0:
		// It would hide the caller's memory from the supervisor too, and every
		// later call would have to fail as unreadable.
		c.settled = new(Return(0))
	case c.int(0) == unix.PR_SET_MM && slices.Contains([]int{unix.PR_SET_MM_MAP, unix.PR_SET_MM_START_BRK, unix.PR_SET_MM_BRK}, c.int(1)):
		c.fail(unix.EPERM) // with the heap laid over the vault, brk would unmap it
	}
	return nil
}

// crossProcess finds the process that the caller knows as pid.
func (c *trapped) crossProcess(pid int) CrossProcess {
	namespace := lookup.Identify(unix.AT_FDCWD, c.proc("ns/pid"))
	if namespace == lookup.Identify(unix.AT_FDCWD, "/proc/self/ns/pid") {
		return c.tree.describe(pid)
	}
	for _, thread := range c.tree.threads() {
		if lookup.Identify(unix.AT_FDCWD, thread.proc("ns/pid")) == namespace &&
			strings.HasSuffix(thread.status().Field("NSpid"), "\t"+strconv.Itoa(pid)) {
			return c.tree.describe(thread.TID)
		}
	}
	return CrossProcess{PID: pid, Exists: true}
}

func decodePidfdGetfd(c *trapped) Op {
	c.claim.uses, c.claim.changes = descriptors, descriptors
	pid := procfs.ReadStatus(c.proc("fdinfo/" + strconv.Itoa(c.int(0)))).Field("Pid")
	number, err := strconv.Atoi(pid)
	if err != nil {
		c.fail(unix.EBADF)
	}
	if number == 0 { // outside our PID namespace
		return CrossProcess{Exists: true}
	}
	return c.tree.describe(number)
}

func (t *Tree) describe(pid int) CrossProcess {
	exists := pid > 0 && !errors.Is(unix.Kill(pid, 0), unix.ESRCH)
	return CrossProcess{PID: pid, Exists: exists, InTree: t.Contains(pid)}
}

func (c *trapped) mount(source, target, fsType string) Mount {
	c.tree.viewsDiffer.Store(true)
	return Mount{Source: source, Target: target, FSType: fsType}
}

func decodeMount(c *trapped) Op {
	optional := func(arg int) string {
		if c.args[arg] == 0 {
			return ""
		}
		return c.name(arg)
	}
	source := optional(0)
	if source != "" && c.args[3]&unix.MS_REMOUNT == 0 && c.args[3]&(unix.MS_BIND|unix.MS_MOVE) != 0 {
		source = c.resolve(unix.AT_FDCWD, source, follow).Name
	}
	mount := c.mount(source, c.path(1, follow).Name, optional(2))
	if mount.FSType == "overlay" {
		for _, option := range splitUnescaped(optional(4), ',') {
			key, value, _ := strings.Cut(option, "=")
			mount.Layers = append(mount.Layers, c.layers(key, value)...)
		}
	}
	return mount
}
