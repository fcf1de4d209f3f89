package player

import (
	"runtime"
	"slices"
	"strings"
	"syscall"

	"grith-conformance/agents-sim/abi"
	"grith-conformance/agents-sim/script"
)

const x32Bit = 0x40000000

type registers [6]uintptr

// rawCall compiles name(arguments), with an optional "i386:" or "x32:" before the name.
func (c *compiler) rawCall(action script.Action) behaviour {
	convention, name, foreign := strings.Cut(action.Name, ":")
	if !foreign {
		convention, name = "", action.Name
	} else if convention != "i386" && convention != "x32" || runtime.GOARCH != "amd64" {
		c.fail("the foreign ABIs are i386 and x32, on amd64")
		return nil
	}
	c.low = foreign
	arguments := c.arguments(action.Arguments)
	c.low = false

	lookUp := abi.Syscall
	if convention == "i386" {
		lookUp = abi.I386Syscall
	}
	found, known := lookUp(name)
	trap := uintptr(found)
	if name == "syscall" && len(arguments) > 0 {
		trap, arguments = arguments[0].constant, arguments[1:]
	} else if !known {
		c.fail("%s has no such syscall", runtime.GOARCH)
	}
	if len(arguments) > len(registers{}) {
		c.fail("a syscall takes at most six arguments")
	}
	if convention == "x32" {
		trap |= x32Bit
	}
	isI386, makesProcess := convention == "i386", slices.Contains([]string{"fork", "vfork", "clone", "clone3"}, name)
	return func(a *actor) Outcome {
		var values registers
		for i, argument := range arguments {
			values[i] = a.value(argument.number)
		}
		switch {
		case isI386:
			return fromKernel(int64(callI386(trap, &values)))
		case makesProcess:
			return fromKernel(cloneAndExit(trap, &values))
		}
		return a.call(trap, values[:]...)
	}
}

func fromKernel(result int64) Outcome {
	if result < 0 && result > -4096 {
		return Outcome{Value: -1, Errno: syscall.Errno(-result)}
	}
	return Outcome{Value: result}
}

// cloneAndExit makes a syscall whose child exits without touching the stack, which it may share with its parent.
//
//go:noescape
func cloneAndExit(trap uintptr, arguments *registers) int64
