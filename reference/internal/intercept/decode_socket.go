package intercept

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"slices"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/lookup"
)

const (
	sizeofMmsghdr = unix.SizeofMsghdr + 8
	maxVector     = 1024 // UIO_MAXIOV: pieces in a message, and messages in a call
	maxSockaddr   = 128
	maxTransfer   = 1<<31 - 1
)

func socketDecoders() map[string]decoder {
	return map[string]decoder{
		"socket": decodeSocket,
		"connect": func(c *trapped) Op {
			return Connect{c.socket(), c.address(c.sockaddr(1), follow), c.tree.isConfined(c.tracee)}
		},
		"bind": func(c *trapped) Op {
			socket := c.socket()
			return Bind{socket, c.address(socket.completeFamily(c.sockaddr(1)), noFollow)}
		},
		"listen": decodeListen,
		"sendto": func(c *trapped) Op {
			if c.int(5) == 0 {
				return nil
			}
			socket := c.socket()
			data := []Span{{c.args[1], int(min(c.args[2], maxTransfer))}}
			return Send{socket, []Message{{c.destination(socket, c.sockaddr(4)), data}}, c.int(3)}
		},
		"sendmsg":  func(c *trapped) Op { return c.send(c.int(2)) },
		"sendmmsg": func(c *trapped) Op { return c.send(c.int(3)) },
		"recvfrom": decodeReceive,
		"recvmsg":  decodeReceive,
		"recvmmsg": decodeReceive,
	}
}

func decodeSocket(c *trapped) Op {
	const typeBits = 0xf // the rest are flags
	c.claim.changes = descriptors
	if isJudgeable(c.int(0), c.int(1)&typeBits, c.int(2)) {
		return nil
	}
	if c.int(0) == unix.AF_VSOCK {
		return Vsock{}
	}
	return Hazard{RawSocket}
}

// isJudgeable reports whether a socket stays on this machine, or can reach a
// peer only by a trapped call with an address that we can read.
func isJudgeable(domain, kind, protocol int) bool {
	switch domain {
	case unix.AF_UNIX, unix.AF_ALG:
		return true
	case unix.AF_NETLINK:
		return protocol == unix.NETLINK_ROUTE
	case unix.AF_INET, unix.AF_INET6:
		// SOCK_PACKET is the old spelling of AF_PACKET. SCTP, which is also what
		// SOCK_SEQPACKET means here, can connect through setsockopt.
		return kind != unix.SOCK_PACKET && kind != unix.SOCK_SEQPACKET && protocol != unix.IPPROTO_SCTP
	}
	return false
}

// socket describes the call's first argument.
func (c *trapped) socket() Socket {
	socket, _ := c.socketAndName()
	return socket
}

func (c *trapped) socketAndName() (socket Socket, local Address) {
	socket.FD = c.int(0)
	c.claim.uses |= descriptors
	fd := c.dup(socket.FD)
	if fd < 0 {
		return socket, local
	}
	defer unix.Close(fd)
	option := func(name int) int {
		value, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, name)
		if err != nil {
			c.fail(err)
		}
		return value
	}
	socket.Domain, socket.Type, socket.Protocol = option(unix.SO_DOMAIN), option(unix.SO_TYPE), option(unix.SO_PROTOCOL)
	socket.Inode = lookup.Identify(fd, "").Inode
	socket.Peer = socketName(unix.SYS_GETPEERNAME, fd)
	return socket, socketName(unix.SYS_GETSOCKNAME, fd)
}

func (s Socket) internet() bool { return s.Domain == unix.AF_INET || s.Domain == unix.AF_INET6 }

// completeFamily follows the kernel, for which an IPv4 socket that binds or
// sends to an AF_UNSPEC address means AF_INET.
func (s Socket) completeFamily(raw []byte) []byte {
	if s.Domain == unix.AF_INET && len(raw) >= 2 && binary.NativeEndian.Uint16(raw) == unix.AF_UNSPEC {
		binary.NativeEndian.PutUint16(raw, unix.AF_INET)
	}
	return raw
}

// sockaddr reads the address that an argument points to, whose length is the next.
func (c *trapped) sockaddr(arg int) []byte {
	return c.argument(arg, c.addressSize(c.int(arg+1)))
}

func (c *trapped) addressSize(given int) int {
	if given < 0 {
		c.fail(unix.EINVAL)
	}
	return max(0, min(given, maxSockaddr))
}

func (c *trapped) address(raw []byte, how lookup.How) Address {
	address := parseAddress(raw)
	if address.Path != "" && !address.Abstract {
		address.Path = c.resolve(unix.AT_FDCWD, address.Path, how).Name
	}
	return address
}

func (c *trapped) destination(socket Socket, raw []byte) Address {
	return c.address(socket.completeFamily(raw), follow)
}

func decodeListen(c *trapped) Op {
	if socket, local := c.socketAndName(); socket.internet() && local.IP.Port() == 0 {
		return Listen{socket}
	}
	return nil
}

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

// senderBuffers returns where a receiving call will put each sender's address.
// It must be asked before the call, which overwrites the sizes.
func (e *Event) senderBuffers() ([]header, error) {
	if e.Number != unix.SYS_RECVFROM {
		raw := make([]byte, e.messageCount()*e.headerSize())
		err := e.Read(e.args[1], raw)
		return e.headers(raw), err
	}
	var size [4]byte
	err := e.Read(e.args[5], size[:])
	return []header{{name: Span{e.args[4], int(int32(binary.NativeEndian.Uint32(size[:])))}}}, err
}

// decodeReceive never fails the call: receiving is observed, not judged.
func decodeReceive(c *trapped) Op {
	defer func() {
		c.claim = claim{}
		if c.Number != unix.SYS_RECVFROM { // a message may bring descriptors
			c.claim = claim{changes: descriptors, lingers: true}
		}
	}()
	if buffers, _ := c.senderBuffers(); !slices.ContainsFunc(buffers, header.named) {
		return nil
	}
	socket := c.socket()
	c.settled = nil
	if socket.internet() && socket.Type == unix.SOCK_DGRAM {
		return Receive{socket}
	}
	return nil
}

// rewriteSenders returns what to do once a receiving call has run.
func (c *trapped) rewriteSenders(rewrite func(netip.AddrPort) netip.AddrPort) func(result int64) {
	buffers, _ := c.senderBuffers()
	return func(result int64) {
		if result < 0 {
			return
		}
		if c.vectored() {
			buffers = buffers[:min(int(result), len(buffers))]
		}
		for _, buffer := range buffers {
			// A buffer that the kernel could not fill either has failed the call.
			_ = c.rewriteSender(buffer.name, rewrite)
		}
	}
}

func (c *trapped) rewriteSender(buffer Span, rewrite func(netip.AddrPort) netip.AddrPort) error {
	raw := make([]byte, max(0, min(buffer.Len, unix.SizeofSockaddrInet6)))
	if err := c.Read(buffer.Addr, raw); err != nil {
		return err
	}
	actual := parseAddress(raw)
	if !actual.IP.IsValid() {
		return errors.ErrUnsupported
	}
	shown := rewrite(actual.IP)
	binary.BigEndian.PutUint16(raw[2:], shown.Port())
	if actual.Family == unix.AF_INET {
		copy(raw[4:8], shown.Addr().Unmap().AsSlice())
		return c.Write(buffer.Addr, raw[:8])
	}
	*(*[16]byte)(raw[8:]) = shown.Addr().As16()
	return c.Write(buffer.Addr, raw[:24])
}
