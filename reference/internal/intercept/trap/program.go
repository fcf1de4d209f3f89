package trap

import (
	_ "embed"
	"encoding/binary"
	"slices"

	"golang.org/x/sys/unix"
)

var (
	//go:embed amd64.bpf
	compiledAMD64 []byte
	//go:embed arm64.bpf
	compiledARM64 []byte
)

const (
	trace = unix.SECCOMP_RET_TRACE | Mark
	ret   = unix.BPF_RET | unix.BPF_K
)

// Program returns the seccomp program for an architecture, as the kernel
// takes it. Without a listener, the fast calls go to the tracer too.
//
//	if number >= FirstUncompiled:  trace
//	if architecture is foreign:    trace
//	if a row traps the call:       notify if it is fast, else trace
//	otherwise:                     allow
func Program(arch uint32, listener bool) []byte {
	compiled := compiledAMD64
	if arch == unix.AUDIT_ARCH_AARCH64 {
		compiled = compiledARM64
	}
	// Jumps are relative, so the compiled part may follow a prelude unchanged.
	program := slices.Concat(
		instruction(unix.BPF_LD|unix.BPF_W|unix.BPF_ABS, 0, 0),
		instruction(unix.BPF_JMP|unix.BPF_JGE|unix.BPF_K, 1, FirstUncompiled),
		instruction(ret, 0, trace),
		compiled,
	)
	if !listener {
		notify := instruction(ret, 0, unix.SECCOMP_RET_USER_NOTIF)
		for step := range slices.Chunk(program, unix.SizeofSockFilter) {
			if slices.Equal(step, notify) {
				copy(step, instruction(ret, 0, trace))
			}
		}
	}
	return program
}

func instruction(code uint16, skipIfFalse uint8, k uint32) []byte {
	encoded := append(binary.LittleEndian.AppendUint16(nil, code), 0, skipIfFalse)
	return binary.LittleEndian.AppendUint32(encoded, k)
}
