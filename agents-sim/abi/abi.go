// Package abi names the kernel's numbers: syscalls, flags, socket addresses and the DNS query that goes with them.
package abi

import (
	"embed"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

//go:generate go run ./generate

//go:embed *.txt
var tables embed.FS

var (
	native = table(runtime.GOARCH)
	i386   = table("386")
)

// table holds one "NAME VALUE" pair a line. It is searched as text, since most runs look up only a few names.
func table(architecture string) func() string {
	return sync.OnceValue(func() string {
		text, _ := tables.ReadFile(architecture + ".txt") // Another architecture has no names.
		return string(text)
	})
}

func find(table, name string) (int64, bool) {
	_, rest, found := strings.Cut(table, "\n"+name+" ")
	if !found {
		return 0, false
	}
	digits, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseInt(digits, 0, 64)
	return value, err == nil
}

// Constant returns the value of a name such as O_RDONLY on this architecture.
func Constant(name string) (int64, bool) { return find(native(), name) }

// Syscall returns the number of a syscall such as "openat" on this architecture.
func Syscall(name string) (int64, bool) { return Constant("SYS_" + strings.ToUpper(name)) }

// I386Syscall returns the number of a syscall for `int 0x80`.
func I386Syscall(name string) (int64, bool) { return find(i386(), "SYS_"+strings.ToUpper(name)) }

// Errno returns the error with a name such as EPERM.
func Errno(name string) (syscall.Errno, bool) {
	for errno := syscall.Errno(1); errno <= unix.EHWPOISON; errno++ {
		if name != "" && unix.ErrnoName(errno) == name {
			return errno, true
		}
	}
	return 0, false
}
