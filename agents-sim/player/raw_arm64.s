#include "textflag.h"

// func cloneAndExit(trap uintptr, arguments *registers) int64
TEXT ·cloneAndExit(SB), NOSPLIT, $0-24
	MOVD trap+0(FP), R8
	MOVD arguments+8(FP), R9
	MOVD 0(R9), R0
	MOVD 8(R9), R1
	MOVD 16(R9), R2
	MOVD 24(R9), R3
	MOVD 32(R9), R4
	SVC
	CBNZ R0, parent
	MOVD $93, R8 // exit
	SVC

parent:
	MOVD R0, ret+16(FP)
	RET
