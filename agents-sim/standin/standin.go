// Package standin makes the programs that play agents and the tools they spawn.
//
// A supervisor knows a program by its path, its resolved path and its hash, so a script or a link would not do. A stand-in
// is a real ELF file of a few hundred bytes with no code: it names the running program as its dynamic loader, and the
// kernel starts that instead, with no second execve. The loader then asks Current which role it was started for.
package standin

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Folder is where, in a world, stand-ins find their scripts and leave their reports. A supervisor takes it for noise.
const Folder = "/tmp/.agent-sim"

// Kind says what a stand-in does.
type Kind string

// The kinds of stand-in.
const (
	// Script plays the script in the folder Path.
	Script Kind = "script"
	// Stub creates the file Path and exits.
	Stub Kind = "stub"
	// ReplayRoot and Replay play the first and the later processes of a trace, for the conductor at the socket Path.
	ReplayRoot Kind = "replay-root"
	Replay     Kind = "replay"
)

// Role is what a stand-in carries in place of code.
type Role struct {
	Kind Kind
	Path string
	// Name gives stand-ins of one kind and path different hashes.
	Name string
}

// roleSegment is a segment type from the range that ELF leaves to operating systems.
const roleSegment = elf.PT_LOOS + 0x6772

const (
	headerSize  = 64
	segmentSize = 56
	atPhdr      = 3
	atPhnum     = 5
)

// Build returns a stand-in that loader plays. The loader is the path of this program where the stand-in will run.
func Build(loader string, role Role) ([]byte, error) {
	if _, isStandIn := Current(); !isStandIn && hasSegment(elf.PT_INTERP) {
		return nil, errors.New("this program is linked dynamically and cannot play agents: build it with CGO_ENABLED=0")
	}
	encodedRole, err := json.Marshal(role)
	if err != nil {
		return nil, err
	}
	machine := elf.EM_X86_64
	if runtime.GOARCH == "arm64" {
		machine = elf.EM_AARCH64
	}
	const loaderAt = headerSize + 3*segmentSize
	loaderSize, roleSize := uint64(len(loader)+1), uint64(len(encodedRole))
	size := loaderAt + loaderSize + roleSize
	image, err := binary.Append(nil, binary.LittleEndian, struct {
		elf.Header64
		Segments [3]elf.Prog64
	}{
		elf.Header64{
			Ident: identity(elf.ELFCLASS64), Type: uint16(elf.ET_DYN), Machine: uint16(machine), Version: 1,
			Phoff: headerSize, Ehsize: headerSize, Phentsize: segmentSize, Phnum: 3,
		},
		[3]elf.Prog64{
			{Type: uint32(elf.PT_INTERP), Off: loaderAt, Filesz: loaderSize},
			{Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R), Filesz: size, Memsz: size, Align: uint64(os.Getpagesize())},
			{Type: uint32(roleSegment), Off: loaderAt + loaderSize, Filesz: roleSize},
		},
	})
	return bytes.Join([][]byte{image, []byte(loader), {0}, encodedRole}, nil), err
}

func identity(class elf.Class) [elf.EI_NIDENT]byte {
	return [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(class), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)}
}

// Current returns the role of the stand-in that this process was started as. It makes no syscall.
func Current() (Role, bool) {
	var role Role
	segments := ownSegments()
	for _, segment := range segments {
		if elf.ProgType(segment.Type) == roleSegment {
			start := unsafe.Add(unsafe.Pointer(&segments[0]), segment.Off-headerSize)
			err := json.Unmarshal(unsafe.Slice((*byte)(start), segment.Filesz), &role)
			return role, err == nil
		}
	}
	return role, false
}

func hasSegment(kind elf.ProgType) bool {
	for _, segment := range ownSegments() {
		if elf.ProgType(segment.Type) == kind {
			return true
		}
	}
	return false
}

// ownSegments returns the program headers of the file that was executed, where the kernel mapped them.
func ownSegments() []elf.Prog64 {
	vector, _ := unix.Auxv() // With none, the process is no stand-in.
	var address, count uintptr
	for _, entry := range vector {
		switch entry[0] {
		case atPhdr:
			address = entry[1]
		case atPhnum:
			count = entry[1]
		}
	}
	return unsafe.Slice(*(**elf.Prog64)(unsafe.Pointer(&address)), count)
}
