package player

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/abi"
	"grith-conformance/agents-sim/script"
)

// maxBuffer bounds buffer(N).
const maxBuffer = 16 << 20

// number is a constant, or the result of an earlier action.
type number struct {
	constant uintptr
	from     cell
}

// argument is a number, or the address of size bytes.
type argument struct {
	number
	size number
	// width is its size as a field of a struct; zero means 64 bits.
	width  int
	memory []byte
}

func constant(value int) argument { return argument{number: number{constant: uintptr(value)}} }

func (c *compiler) allocate(size int) argument {
	// The spare byte ends a string, and gives an empty buffer an address.
	memory := make([]byte, size+1, (size+16)&^7)
	if c.low {
		var err error
		if memory, err = allocateLow(size + 1); err != nil {
			c.fail("%w", err)
			return argument{memory: make([]byte, size)}
		}
	}
	c.program.memory = append(c.program.memory, memory)
	return argument{number: number{constant: addressOf(memory)}, size: number{constant: uintptr(size)}, memory: memory[:size]}
}

func addressOf(memory []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(memory))) }

func (c *compiler) bytes(content []byte) argument {
	result := c.allocate(len(content))
	copy(result.memory, content)
	return result
}

// text lays out a string. One that mentions saved numbers is written anew just before the call.
func (c *compiler) text(text string) argument {
	pieces, numbers := []string{""}, []number{}
	for rest := text; rest != ""; {
		before, variable, after := cutVariable(rest)
		pieces[len(pieces)-1] += before
		if saved, known := c.saved(strings.TrimPrefix(variable, "$")); known {
			pieces, numbers = append(pieces, ""), append(numbers, saved)
		} else {
			pieces[len(pieces)-1] += variable
		}
		rest = after
	}
	if len(numbers) == 0 {
		return c.bytes([]byte(text))
	}
	const digits = 21
	result := c.allocate(len(text) + digits*len(numbers))
	result.size = number{from: c.newCell()}
	c.step.before = append(c.step.before, func(a *actor) {
		written := append(result.memory[:0], pieces[0]...)
		for i, saved := range numbers {
			written = append(strconv.AppendInt(written, int64(a.value(saved)), 10), pieces[i+1]...)
		}
		result.memory[len(written)] = 0
		a.settle(result.size.from, int64(len(written)), true)
	})
	return result
}

func (c *compiler) saved(label string) (number, bool) {
	meaning, known := c.names[label]
	if known {
		c.step.needs = append(c.step.needs, meaning.result)
	}
	return number{from: meaning.result}, known
}

// scalar reads a saved name, a number, a constant, or several joined by | or +.
func (c *compiler) scalar(text string) number {
	if saved, known := c.saved(text); known {
		return saved
	}
	var result number
	for part := range strings.SplitSeq(strings.ReplaceAll(text, "+", "|"), "|") {
		if value, err := strconv.ParseInt(part, 0, 64); err == nil {
			result.constant |= uintptr(value)
		} else if value, err := strconv.ParseUint(part, 0, 64); err == nil {
			result.constant |= uintptr(value)
		} else if value, known := abi.Constant(part); known {
			result.constant |= uintptr(value)
		} else if part != "NULL" {
			c.fail("%q is not a number, a constant or the label of an earlier action", part)
		}
	}
	return result
}

// arguments lays out a list, in which `len` is the size of the last memory before it.
func (c *compiler) arguments(expressions []script.Expression) []argument {
	var arguments []argument
	var last *argument
	for _, expression := range expressions {
		next := c.argument(expression, last)
		if arguments = append(arguments, next); next.memory != nil {
			last = &next
		}
	}
	return arguments
}

func (c *compiler) argument(expression script.Expression, last *argument) argument {
	switch expression.Kind {
	case script.String:
		return c.text(c.literal(expression))
	case script.Struct:
		return c.structure(c.arguments(expression.Items)...)
	case script.List:
		return c.structure(append(c.arguments(expression.Items), constant(0))...)
	case script.Call:
		return c.helper(expression, last)
	case script.Union:
		var parts []string
		for _, item := range expression.Items {
			parts = append(parts, c.literal(item))
		}
		return argument{number: c.scalar(strings.Join(parts, "|"))}
	}
	if expression.Text == "len" && last != nil {
		return argument{number: last.size}
	}
	return argument{number: c.scalar(c.literal(expression))}
}

// structure lays fields out as C does, each at a multiple of its width.
func (c *compiler) structure(fields ...argument) argument {
	offsets, size, widest := make([]int, len(fields)), 0, 1
	for i := range fields {
		if fields[i].width == 0 {
			fields[i].width = 8
		}
		offsets[i] = roundUp(size, fields[i].width)
		size, widest = offsets[i]+fields[i].width, max(widest, fields[i].width)
	}
	result := c.allocate(roundUp(size, widest))
	c.step.before = append(c.step.before, func(a *actor) {
		for i, field := range fields {
			var encoded [8]byte
			binary.LittleEndian.PutUint64(encoded[:], uint64(a.value(field.number)))
			copy(result.memory[offsets[i]:], encoded[:field.width])
		}
	})
	return result
}

func roundUp(size, multiple int) int { return (size + multiple - 1) / multiple * multiple }

func sized(width int, value number) argument { return argument{number: value, width: width} }

func (c *compiler) helper(call script.Expression, last *argument) argument {
	takes := func(least, most int) bool {
		if len(call.Items) < least || len(call.Items) > most {
			c.fail("wrong number of arguments to %s(…)", call.Text)
		}
		return c.problem == nil
	}
	switch name := call.Text; {
	case (name == "u8" || name == "u16" || name == "u32" || name == "u64") && takes(1, 1):
		bits, _ := strconv.Atoi(name[1:])
		return sized(bits/8, c.argument(call.Items[0], last).number)
	case name == "buffer" && takes(1, 1):
		return c.buffer(c.scalar(c.literal(call.Items[0])).constant)
	case name == "hex" && takes(1, 1):
		content, err := hex.DecodeString(strings.Join(strings.Fields(c.literal(call.Items[0])), ""))
		if err != nil {
			c.fail("%w", err)
		}
		return c.bytes(content)
	case name == "dns" && takes(1, 2):
		return c.dnsQuery(call.Items)
	case name == "addr" && takes(1, 1):
		address, _ := c.address(call.Items[0])
		return address
	case name == "msg" && takes(1, 2):
		return c.structure(c.messageHeader(call)...)
	case name == "mmsg":
		var fields []argument
		for _, message := range call.Items {
			fields = append(append(fields, c.messageHeader(message)...), constant(0))
		}
		return c.structure(fields...)
	case name == "fds" && takes(2, 2):
		return c.descriptorPair(call.Items)
	case name == "allow_all" && takes(0, 0):
		instruction := c.structure(sized(4, number{constant: unix.BPF_RET | unix.BPF_K}), sized(4, number{constant: unix.SECCOMP_RET_ALLOW}))
		return c.structure(sized(2, number{constant: 1}), instruction)
	}
	c.fail("unknown helper %s(…)", call.Text)
	return argument{}
}

// buffer is memory for the kernel to fill. What it leaves there is what the action gets.
func (c *compiler) buffer(size uintptr) argument {
	if size > maxBuffer {
		c.fail("a buffer holds at most %d bytes", maxBuffer)
		return argument{}
	}
	result := c.allocate(int(size))
	c.step.after = append(c.step.after, func(a *actor) {
		filled := result.memory
		for len(filled) > 0 && filled[len(filled)-1] == 0 {
			filled = filled[:len(filled)-1]
		}
		a.gotSize += copy(a.got[a.gotSize:], filled)
	})
	return result
}

func (c *compiler) descriptorPair(labels []script.Expression) argument {
	result := c.allocate(8)
	for i, label := range labels {
		saved := c.newCell()
		c.names[c.literal(label)] = name{result: saved}
		c.step.after = append(c.step.after, func(a *actor) {
			a.settle(saved, int64(binary.LittleEndian.Uint32(result.memory[4*i:])), true)
		})
	}
	return result
}

// messageHeader returns the fields of a struct msghdr with one piece of data.
func (c *compiler) messageHeader(call script.Expression) []argument {
	if call.Kind != script.Call || call.Text != "msg" || len(call.Items) == 0 {
		c.fail("want msg(DATA) or msg(DATA, addr(…))")
		return nil
	}
	parts := append(c.arguments(call.Items), argument{})
	data, destination := parts[0], parts[1]
	vector := c.structure(data, argument{number: data.size})
	return []argument{destination, sized(4, destination.size), vector, constant(1), constant(0), constant(0), constant(0)}
}

func (c *compiler) address(word script.Expression) (address argument, family uintptr) {
	parsed, err := abi.ParseAddress(c.literal(word))
	if err != nil {
		c.fail("%w", err)
		return argument{}, 0
	}
	return c.bytes(parsed), parsed.Family()
}

// dnsQuery takes a name and, optionally, a record type.
func (c *compiler) dnsQuery(words []script.Expression) argument {
	recordType := "A"
	if len(words) > 1 {
		recordType = c.literal(words[1])
	}
	packet, err := abi.DNSQuery(uint16(c.step.index+1), c.literal(words[0]), recordType)
	if err != nil {
		c.fail("%w", err)
	}
	return c.bytes(packet)
}

// data is what a verb writes or sends.
func (c *compiler) data(word script.Expression) argument {
	if word.Kind == script.Call {
		return c.helper(word, nil)
	}
	return c.word(word)
}

func (c *compiler) word(word script.Expression) argument { return c.text(c.literal(word)) }
