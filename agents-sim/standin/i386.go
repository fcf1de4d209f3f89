package standin

import (
	"debug/elf"
	"encoding/binary"
)

// BuildI386Stub returns a 32-bit x86 program that creates the file marker and exits.
func BuildI386Stub(marker string) ([]byte, error) {
	const (
		base     = 0x08048000
		codeAt   = 52 + 32
		codeSize = 28
	)
	code := binary.LittleEndian.AppendUint32([]byte{0xbb}, base+codeAt+codeSize) // mov ebx, marker
	code = append(code,
		0xb9, 0xa4, 0x01, 0, 0, // mov ecx, 0644
		0xb8, 8, 0, 0, 0, // mov eax, creat
		0xcd, 0x80, // int 0x80
		0x31, 0xdb, // xor ebx, ebx
		0xb8, 1, 0, 0, 0, // mov eax, exit
		0xcd, 0x80, // int 0x80
		0x0f, 0x0b, // ud2, for when even the exit is refused
	)
	code = append(append(code, marker...), 0)
	size := uint32(codeAt + len(code))
	image, err := binary.Append(nil, binary.LittleEndian, struct {
		elf.Header32
		Segment elf.Prog32
	}{
		elf.Header32{
			Ident: identity(elf.ELFCLASS32), Type: uint16(elf.ET_EXEC), Machine: uint16(elf.EM_386), Version: 1,
			Entry: base + codeAt, Phoff: 52, Ehsize: 52, Phentsize: 32, Phnum: 1,
		},
		elf.Prog32{Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_X), Vaddr: base, Filesz: size, Memsz: size, Align: 4096},
	})
	return append(image, code...), err
}
