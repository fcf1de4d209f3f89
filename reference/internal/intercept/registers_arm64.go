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
	// for interruptedSyscall to do.
	canRestartInterrupted = false

	// Go programs are loaded at 64 KiB, so nothing is free below them.
	vaultAddress = 0x7000_0000

	generalRegisters = 1     // NT_PRSTATUS
	syscallRegister  = 0x404 // NT_ARM_SYSTEM_CALL
)

func interruptedSyscall(int) (r request, interrupted bool) { return r, false }

func withSyscall(regs unix.PtraceRegs, number uint64, args [6]uint64) unix.PtraceRegs {
	regs.Regs[8] = number
	return withArguments(regs, args)
}

func withArguments(regs unix.PtraceRegs, args [6]uint64) unix.PtraceRegs {
	copy(regs.Regs[:], args[:])
	return regs
}

func withResult(regs unix.PtraceRegs, result int64) unix.PtraceRegs {
	regs.Regs[0] = uint64(result)
	return regs
}

// replaceSyscall turns the call at whose entry tid is stopped, with these registers, into another.
func replaceSyscall(tid int, regs unix.PtraceRegs, number int, args [6]uint64) error {
	return errors.Join(unix.PtraceSetRegs(tid, new(withArguments(regs, args))), setRegisters(tid, syscallRegister, int64(number), 4))
}

func setResult(tid int, result int64) error { return setRegisters(tid, generalRegisters, result, 8) }

// restoreFirstArgument has nothing to mend in a new thread: that register holds the result.
func restoreFirstArgument(int, uint64) {}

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
