package intercept

import (
	"encoding/binary"
	"slices"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/lookup"
)

// A header is what we need of a msghdr.
type header struct {
	name   Span
	pieces Span // Len counts iovecs
}

func (h header) named() bool { return h.name.Addr != 0 && h.name.Len != 0 }

// messageCount is the number of headers that the call has.
func (e *Event) messageCount() int {
	if e.vectored() {
		return int(min(uint32(e.args[2]), maxVector))
	}
	return 1
}

func (e *Event) headerSize() int {
	if e.vectored() {
		return sizeofMmsghdr
	}
	return unix.SizeofMsghdr
}

// headers parses the msghdr of sendmsg or recvmsg, or the vector of sendmmsg or recvmmsg.
func (e *Event) headers(raw []byte) []header {
	var headers []header
	for one := range slices.Chunk(raw, e.headerSize()) {
		order := binary.NativeEndian
		headers = append(headers, header{
			name:   Span{order.Uint64(one), int(int32(order.Uint32(one[8:])))},
			pieces: Span{order.Uint64(one[16:]), int(min(order.Uint64(one[24:]), maxVector+1))},
		})
	}
	return headers
}

func (e *Event) vectored() bool {
	return e.Number == unix.SYS_SENDMMSG || e.Number == unix.SYS_RECVMMSG
}

func (c *trapped) send(flags int) Op {
	if c.messageCount() == 0 {
		return nil
	}
	// The headers are kept even if they name nobody, or a name could be added to them.
	headers := c.headers(c.argument(1, c.messageCount()*c.headerSize()))
	if !slices.ContainsFunc(headers, header.named) {
		return nil
	}
	send := Send{Socket: c.socket(), Flags: flags}
	for i, h := range headers {
		var to Address
		if h.named() {
			raw := c.read(h.name.Addr, c.addressSize(h.name.Len))
			c.copied.point(i*c.headerSize(), c.copied.add(raw))
			to = c.destination(send.Socket, raw)
		}
		send.Messages = append(send.Messages, Message{to, c.pieces(h)})
	}
	return send
}

func (c *trapped) pieces(h header) (data []Span) {
	if h.pieces.Len > maxVector {
		c.fail(unix.EMSGSIZE)
	}
	for iovec := range slices.Chunk(c.read(h.pieces.Addr, h.pieces.Len*unix.SizeofIovec), unix.SizeofIovec) {
		size := min(binary.NativeEndian.Uint64(iovec[8:]), maxTransfer)
		data = append(data, Span{binary.NativeEndian.Uint64(iovec), int(size)})
	}
	return data
}

// sentWhole reports whether size is all of one message of a sendmmsg, which stops at the first that is cut short.
func (c *trapped) sentWhole(index int, size int64) bool {
	h := c.headers(c.copied.data[index*sizeofMmsghdr:][:sizeofMmsghdr])[0]
	return int64(Message{Data: c.pieces(h)}.size()) == size
}

// Sent answers a Send whose first count messages, at least one, the Handler
// has sent itself.
func (e *Event) Sent(count int) Verdict {
	messages := e.Op.(Send).Messages[:count]
	if !e.vectored() {
		return Return(int64(messages[0].size()))
	}
	for i, message := range messages {
		sizeField := e.args[1] + uint64(i*sizeofMmsghdr+unix.SizeofMsghdr)
		if err := e.Write(sizeField, binary.NativeEndian.AppendUint32(nil, uint32(message.size()))); err != nil {
			return Fail(lookup.ErrnoOf(err))
		}
	}
	return Return(int64(count))
}

func (m Message) size() (total int) {
	for _, piece := range m.Data {
		total += piece.Len
	}
	return total
}
