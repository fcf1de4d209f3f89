package player

import "golang.org/x/sys/unix"

// callI386 makes a syscall of up to five arguments through `int 0x80`.
//
//go:noescape
func callI386(trap uintptr, arguments *registers) int32

func allocateLow(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_32BIT)
}
