#include "textflag.h"

// func cloneAndExit(trap uintptr, arguments *registers) int64
TEXT ·cloneAndExit(SB), NOSPLIT, $0-24
	MOVQ trap+0(FP), AX
	MOVQ arguments+8(FP), BX
	MOVQ 0(BX), DI
	MOVQ 8(BX), SI
	MOVQ 16(BX), DX
	MOVQ 24(BX), R10
	MOVQ 32(BX), R8
	SYSCALL
	TESTQ AX, AX
	JNZ parent
	XORQ DI, DI
	MOVQ $60, AX // exit
	SYSCALL

parent:
	MOVQ AX, ret+16(FP)
	RET

// func callI386(trap uintptr, arguments *registers) int32
TEXT ·callI386(SB), NOSPLIT, $0-20
	MOVQ trap+0(FP), AX
	MOVQ arguments+8(FP), R12
	MOVQ 0(R12), BX
	MOVQ 8(R12), CX
	MOVQ 16(R12), DX
	MOVQ 24(R12), SI
	MOVQ 32(R12), DI
	INT  $0x80
	MOVL AX, ret+16(FP)
	RET
