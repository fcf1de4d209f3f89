package intercept

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// The vault is a stretch of read-only memory, at the same address in every
// supervised process, into which only the tracer can write. The kernel reads an
// allowed call's arguments from there, where no thread can change them.
const (
	vaultSize = 0xf0000
	wordSize  = 8
)

// copied holds the memory that a call was judged by, laid out for the vault.
type copied struct {
	data []byte
	// registers gives the offset in data, plus one, to which each argument is to point.
	registers [6]int
	// pointers are the offsets of the words in data that hold an offset in data.
	pointers []int
}

func (k *copied) empty() bool { return len(k.data) == 0 }

// add returns the offset of the new bytes. They are followed by a NUL.
func (k *copied) add(bytes []byte) int {
	offset := len(k.data)
	k.data = append(k.data, bytes...)
	k.data = append(k.data, make([]byte, wordSize-len(bytes)%wordSize)...)
	return offset
}

// point has the word at one offset point to another.
func (k *copied) point(word, to int) {
	binary.NativeEndian.PutUint64(k.data[word:], uint64(to))
	k.pointers = append(k.pointers, word)
}

// arguments returns the call's arguments for a copy that lies at base.
func (k *copied) arguments(args [6]uint64, base uint64) [6]uint64 {
	for arg, offset := range k.registers {
		if offset > 0 {
			args[arg] = base + uint64(offset-1)
		}
	}
	return args
}

// keep notes the bytes that an argument points to, and returns their offset in the copy.
func (c *trapped) keep(arg int, bytes []byte) int {
	offset := c.copied.add(bytes)
	c.copied.registers[arg] = offset + 1
	return offset
}

// placeCopy writes a call's copy into the vault. Processes may share their
// memory, so no two running calls of the whole tree get the same slot.
func (t *Tree) placeCopy(current *run) error {
	copied := &current.call.copied
	var taken []Span
	for _, other := range t.traffic.running {
		if other.slot.Len > 0 {
			taken = append(taken, other.slot)
		}
	}
	slices.SortFunc(taken, func(a, b Span) int { return cmp.Compare(a.Addr, b.Addr) })
	slot := Span{vaultAddress, len(copied.data)}
	for _, other := range taken {
		if slot.end() > other.Addr {
			slot.Addr = other.end()
		}
	}
	if slot.end() > vaultAddress+vaultSize {
		return unix.ENOMEM
	}
	current.slot = slot
	for _, word := range copied.pointers {
		binary.NativeEndian.PutUint64(copied.data[word:], binary.NativeEndian.Uint64(copied.data[word:])+slot.Addr)
	}
	for offset := 0; offset < slot.Len; offset += wordSize {
		word := binary.NativeEndian.Uint64(copied.data[offset:])
		if err := ptrace(unix.PTRACE_POKEDATA, current.call.TID, uintptr(slot.Addr)+uintptr(offset), uintptr(word)); err != nil {
			return err
		}
	}
	return nil
}

func (s Span) end() uint64 { return s.Addr + uint64(s.Len) }

// mapVault has a thread give its process the vault. Without one its call cannot run.
func (t *Tree) mapVault(thread *tracee) {
	const flags = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_FIXED_NOREPLACE
	args := [6]uint64{vaultAddress, vaultSize, unix.PROT_READ, flags, ^uint64(0)}
	t.errand(thread, unix.SYS_MMAP, args, func(result int64) error {
		// It is there already if a process that shares this memory has mapped it.
		mapped := result == vaultAddress || result == -int64(unix.EEXIST) && thread.showsVault()
		if mapped && !thread.heapSpansVault() {
			thread.process.hasVault = true
			return thread.again()
		}
		return skipSyscall(thread.TID, -int64(unix.ENOMEM))
	})
}

// showsVault reports whether what lies at the vault's address is as good as one.
func (t Thread) showsVault() bool {
	maps, err := os.Open(t.proc("smaps"))
	if err != nil {
		return false
	}
	defer maps.Close()
	found := false
	for lines := bufio.NewScanner(maps); lines.Scan(); {
		fields := strings.Fields(lines.Text())
		switch {
		case len(fields) == 5 && fields[0] == fmt.Sprintf("%08x-%08x", vaultAddress, vaultAddress+vaultSize):
			found = fields[4] == "0" // no file is behind it
		case found && len(fields) > 0 && fields[0] == "VmFlags:":
			// Not writable, shared, or dropped when memory is short.
			return !slices.ContainsFunc(fields, func(flag string) bool { return flag == "wr" || flag == "sh" || flag == "dp" })
		}
	}
	return false
}

// heapSpansVault reports whether the program is laid out so that brk, which on
// some kernels may shrink the heap as far as the end of the data, could unmap the vault.
func (t Thread) heapSpansVault() bool {
	const dataEndField, heapStartField = 46, 47
	dataEnd, dataErr := strconv.ParseUint(t.stat(dataEndField), 10, 64)
	if dataErr == nil && dataEnd >= vaultAddress+vaultSize {
		return false
	}
	heapStart, err := strconv.ParseUint(t.stat(heapStartField), 10, 64)
	return err != nil || heapStart > vaultAddress
}

func vaultDecoders() map[string]decoder {
	onRange := func(c *trapped) Op { return c.spareVault(c.args[0], c.args[1]) }
	return map[string]decoder{
		"munmap": onRange, "mprotect": onRange, "pkey_mprotect": onRange, "madvise": onRange,
		"mremap": func(c *trapped) Op {
			if c.args[3]&unix.MREMAP_FIXED != 0 {
				c.spareVaultFromMap(c.args[4], c.args[2])
			}
			return onRange(c)
		},
		// The call does not say how large the segment is.
		"shmat": func(c *trapped) Op { return c.spareVault(c.args[1]&^(pageSize-1), vaultAddress+vaultSize) },
		"process_madvise": func(c *trapped) Op {
			// Its ranges are in memory. The advice that can discard pages is refused, as it is before Linux 6.13.
			if !slices.Contains([]int{unix.MADV_COLD, unix.MADV_PAGEOUT, unix.MADV_WILLNEED, unix.MADV_COLLAPSE}, c.int(3)) {
				c.fail(unix.EINVAL)
			}
			return nil
		},
	}
}

// spareVault fails a call on a range of memory that meets the vault, as mseal would.
func (c *trapped) spareVault(start, size uint64) Op {
	const tag = 0xff << 56
	if start &^= tag; start < vaultAddress+vaultSize && size > vaultAddress-min(start, vaultAddress) {
		c.fail(unix.EPERM)
	}
	return nil
}

// spareVaultFromMap allows for huge pages, with which a map grows to a multiple of any size to which its start is aligned.
func (c *trapped) spareVaultFromMap(start, size uint64) {
	const largestPage = 16 << 30
	page := (start | largestPage) & -(start | largestPage)
	c.spareVault(start, max(size, (size+page-1)&^(page-1)))
}

// isProcessMemory reports whether name is a /proc/PID/mem, which writes even to read-only memory.
func isProcessMemory(name string) bool {
	var fs unix.Statfs_t
	return path.Base(name) == "mem" && (strings.HasPrefix(name, "/proc/") || unix.Statfs(name, &fs) == nil && fs.Type == unix.PROC_SUPER_MAGIC)
}
