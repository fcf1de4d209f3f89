package trap

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

var architectures = map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}

// interpret returns a function that runs a program on one syscall.
func interpret(t *testing.T, program []byte) func(arch uint32, number int, args [6]uint64) uint32 {
	var instructions []bpf.Instruction
	for raw := range slices.Chunk(program, unix.SizeofSockFilter) {
		instructions = append(instructions, bpf.RawInstruction{
			Op: binary.LittleEndian.Uint16(raw), Jt: raw[2], Jf: raw[3], K: binary.LittleEndian.Uint32(raw[4:]),
		}.Disassemble())
	}
	machine, err := bpf.NewVM(instructions)
	require.NoError(t, err)
	return func(arch uint32, number int, args [6]uint64) uint32 {
		// struct seccomp_data, each word in the network order in which this interpreter loads.
		words := []uint32{uint32(number), arch, 0, 0}
		for _, arg := range args {
			words = append(words, uint32(arg), uint32(arg>>32))
		}
		data, err := binary.Append(nil, binary.BigEndian, words)
		require.NoError(t, err)
		action, err := machine.Run(data)
		require.NoError(t, err)
		return uint32(action)
	}
}

// probes returns arguments that meet each of the row's conditions, and all
// that are one bit away from those, in the upper half too.
func probes(row Row) [][6]uint64 {
	const ones = ^uint64(0)
	all := [][6]uint64{{}, {ones, ones, ones, ones, ones, ones}}
	for _, first := range append([]Condition{{Arg: row.SlowWith.Arg}}, row.When...) {
		meeting := [6]uint64{ones, ones, ones, ones, ones, ones}
		for c := &first; c != nil; c = c.And {
			meeting[c.Arg] = c.Value
		}
		all = append(all, meeting)
		for c := &first; c != nil && (row.When != nil || row.Fast); c = c.And {
			for bit := range 64 {
				args := meeting
				args[c.Arg] ^= 1 << bit
				all = append(all, args)
			}
		}
	}
	return all
}

func TestProgramsTrapExactlyTheTable(t *testing.T) {
	for name, arch := range architectures {
		rows := map[int]Row{}
		for _, row := range Table {
			if number := row.Number(arch); number != Absent {
				require.NotContains(t, rows, number, "%s: %s", name, row.Name)
				rows[number] = row
			}
		}
		for _, listener := range []bool{true, false} {
			run := interpret(t, Program(arch, listener))
			for number := range 1024 {
				row, listed := rows[number]
				for _, args := range probes(row) {
					want := uint32(unix.SECCOMP_RET_ALLOW)
					switch trapped := listed && row.Traps(args); {
					case trapped && row.IsFast(args) && listener:
						want = unix.SECCOMP_RET_USER_NOTIF
					case trapped, number >= FirstUncompiled:
						want = unix.SECCOMP_RET_TRACE | Mark
					}
					require.Equal(t, want, run(arch, number, args),
						"%s, syscall %d %s %x, listener %v: run go generate", name, number, row.Name, args, listener)
				}
			}
		}
	}
}

func TestEveryForeignCallGoesToTheTracer(t *testing.T) {
	const x32 = 0x40000000
	for name, arch := range architectures {
		run := interpret(t, Program(arch, true))
		for number := range 1024 {
			for _, action := range []uint32{
				run(unix.AUDIT_ARCH_I386, number, [6]uint64{}),
				run(unix.AUDIT_ARCH_ARM, number, [6]uint64{}),
				run(arch, x32|number, [6]uint64{}),
			} {
				require.EqualValues(t, unix.SECCOMP_RET_TRACE|Mark, action, "%s, syscall %d", name, number)
			}
		}
	}
}

func TestJunkInTheUpperHalfOfAnIntEscapesNoCondition(t *testing.T) {
	for _, row := range Table {
		for _, condition := range row.When {
			require.True(t, condition.Mask>>32 == 0 || condition.Mask == LowAddressMask, row.Name)
		}
	}
}
