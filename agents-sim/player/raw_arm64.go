package player

import "golang.org/x/sys/unix"

// A 64-bit Arm process has no way into another ABI, and the compiler refuses the attempt.

func callI386(uintptr, *registers) int32 { return -int32(unix.ENOSYS) }

func allocateLow(int) ([]byte, error) { return nil, unix.ENOSYS }
