package intercept

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	nativeArch            = unix.AUDIT_ARCH_X86_64
	foreignNumberBit      = 0x40000000 // x32
	syscallInstruction    = "\x0f\x05"
	canRestartInterrupted = true
	// Programs are loaded at 2 MiB or above, and valgrind's at 1 MiB.
	vaultAddress = 0x10000

	// PTRACE_POKEUSER takes these even from a thread that runs 32-bit code.
	numberRegister = unsafe.Offsetof(unix.PtraceRegs{}.Orig_rax)
	resultRegister = unsafe.Offsetof(unix.PtraceRegs{}.Rax)
	noSyscall      = ^uint64(0)
)

func withSyscall(regs unix.PtraceRegs, number uint64, args [6]uint64) unix.PtraceRegs {
	regs.Rax, regs.Orig_rax = number, noSyscall
	return withArguments(regs, args)
}

func withArguments(regs unix.PtraceRegs, args [6]uint64) unix.PtraceRegs {
	regs.Rdi, regs.Rsi, regs.Rdx, regs.R10, regs.R8, regs.R9 = args[0], args[1], args[2], args[3], args[4], args[5]
	return regs
}

func withResult(regs unix.PtraceRegs, result int64) unix.PtraceRegs {
	regs.Rax = uint64(result)
	return regs
}

// replaceSyscall turns the call at whose entry tid is stopped, with these registers, into another.
func replaceSyscall(tid int, regs unix.PtraceRegs, number int, args [6]uint64) error {
	regs.Orig_rax = uint64(number)
	return unix.PtraceSetRegs(tid, new(withArguments(regs, args)))
}

func setResult(tid int, result int64) error {
	return ptrace(unix.PTRACE_POKEUSR, tid, resultRegister, uintptr(result))
}

// restoreFirstArgument mends the register that a new thread has inherited.
func restoreFirstArgument(tid int, value uint64) {
	_ = ptrace(unix.PTRACE_POKEUSR, tid, unsafe.Offsetof(unix.PtraceRegs{}.Rdi), uintptr(value))
}

func syscallResult(regs *unix.PtraceRegs) int64 { return int64(regs.Rax) }

// skipSyscall makes the call at whose entry tid is stopped return result without running.
func skipSyscall(tid int, result int64) error {
	return errors.Join(ptrace(unix.PTRACE_POKEUSR, tid, numberRegister, uintptr(noSyscall)), setResult(tid, result))
}

// repeatSyscall sets a thread back from the entry of a call to just before it.
func repeatSyscall(tid int) error {
	var regs unix.PtraceRegs
	if err := unix.PtraceGetRegs(tid, &regs); err != nil {
		return err
	}
	regs.Rax, regs.Orig_rax = regs.Orig_rax, noSyscall
	regs.Rip -= uint64(len(syscallInstruction))
	return unix.PtraceSetRegs(tid, &regs)
}

// interruptedSyscall returns the call, if any, that the signal at which tid is
// stopped may fail with EINTR.
func interruptedSyscall(tid int) (r request, interrupted bool) {
	var regs unix.PtraceRegs
	if unix.PtraceGetRegs(tid, &regs) != nil {
		return r, false
	}
	r = request{number: int(int32(regs.Orig_rax)), args: [6]uint64{regs.Rdi, regs.Rsi, regs.Rdx, regs.R10, regs.R8, regs.R9}}
	return r, syscallResult(&regs) == -int64(errRestartUnlessHandled)
}
