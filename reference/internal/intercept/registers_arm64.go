package intercept

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	nativeArch         = unix.AUDIT_ARCH_AARCH64
	foreignNumberBit   = 0
	syscallInstruction = "\x01\x00\x00\xd4" // svc #0

	// Here the kernel chooses between EINTR and a restart from a copy of the
	// result that a tracer cannot reach. So there is no listener, and nothing
	// for interruptedSyscall and forceRestart to do.
	canRestartInterrupted = false

	generalRegisters = 1     // NT_PRSTATUS
	syscallRegister  = 0x404 // NT_ARM_SYSTEM_CALL
)

func interruptedSyscall(int) (r request, interrupted bool) { return r, false }

func forceRestart(int) {}

func withSyscall(regs unix.PtraceRegs, number uint64, args [6]uint64) unix.PtraceRegs {
	copy(regs.Regs[:], args[:])
	regs.Regs[8] = number
	return regs
}

func syscallResult(regs *unix.PtraceRegs) int64 { return int64(regs.Regs[0]) }

// setRegisters writes the first size bytes of a register set.
func setRegisters(tid int, set uintptr, value int64, size uint64) error {
	return ptracePointer(unix.PTRACE_SETREGSET, tid, set, unsafe.Pointer(&unix.Iovec{Base: (*byte)(unsafe.Pointer(&value)), Len: size}))
}

func cancelSyscall(tid int) error { return setRegisters(tid, syscallRegister, -1, 4) }

// skipSyscall makes the call at whose entry tid is stopped return result without running.
func skipSyscall(tid int, result int64) error {
	info, err := syscallInfo(tid)
	size := uint64(8)
	if info.arch != nativeArch {
		size = 4
	}
	return errors.Join(err, cancelSyscall(tid), setRegisters(tid, generalRegisters, result, size))
}

// repeatSyscall sets a thread back from the entry of a call to just before it.
func repeatSyscall(tid int) error {
	var regs unix.PtraceRegs
	if err := unix.PtraceGetRegs(tid, &regs); err != nil {
		return err
	}
	regs.Pc -= uint64(len(syscallInstruction))
	return errors.Join(unix.PtraceSetRegs(tid, &regs), cancelSyscall(tid))
}
