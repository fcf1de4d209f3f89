package intercept

import (
	"encoding/binary"
	"net/netip"

	"golang.org/x/sys/unix"
)

// An Address is a decoded sockaddr. The zero Address (AF_UNSPEC) means none.
type Address struct {
	Family   int
	IP       netip.AddrPort // AF_INET and AF_INET6; a mapped address stays mapped
	Path     string         // AF_UNIX: the resolved path, or the abstract name without its NUL
	Abstract bool
}

// A Span is a range of a tracee's memory.
type Span struct {
	Addr uint64
	Len  int
}

// A Socket is what the kernel says of a descriptor at the time of the call.
type Socket struct {
	FD                     int
	Inode                  uint64 // the same for every duplicate, in every process
	Domain, Type, Protocol int
	Peer                   Address // zero unless connected
}

// Connect is connect.
type Connect struct {
	Socket Socket
	To     Address
	// Confined says that the caller may be bound by rules that the supervisor is not, such as Landlock's.
	Confined bool
}

// Vsock is socket for AF_VSOCK, a channel between a virtual machine and its host.
type Vsock struct{}

// Bind is bind.
type Bind struct {
	Socket Socket
	To     Address
}

// Listen is listen on an internet socket that was never bound, to which the
// kernel will give the wildcard address and a free port.
type Listen struct{ Socket Socket }

// A Message is one datagram, or one stretch of a stream.
type Message struct {
	To   Address // zero when the call names no destination
	Data []Span  // Thread.Gather reads it
}

// Send is a sendto, sendmsg or sendmmsg that names a destination for at least
// one of its messages.
type Send struct {
	Socket   Socket
	Messages []Message
	Flags    int
}

// Receive is a recvfrom, recvmsg or recvmmsg on an internet datagram socket
// whose caller asks who the sender is. See RewriteSender.
type Receive struct{ Socket Socket }

func (Connect) isOp() {}
func (Vsock) isOp()   {}
func (Bind) isOp()    {}
func (Listen) isOp()  {}
func (Send) isOp()    {}
func (Receive) isOp() {}

// parseAddress decodes as much of a sockaddr as raw holds. A unix path is
// left unresolved.
func parseAddress(raw []byte) Address {
	if len(raw) < 2 {
		return Address{}
	}
	address := Address{Family: int(binary.NativeEndian.Uint16(raw))}
	switch {
	case address.Family == unix.AF_INET && len(raw) >= 8:
		address.IP = netip.AddrPortFrom(netip.AddrFrom4([4]byte(raw[4:])), binary.BigEndian.Uint16(raw[2:]))
	case address.Family == unix.AF_INET6 && len(raw) >= 24:
		address.IP = netip.AddrPortFrom(netip.AddrFrom16([16]byte(raw[8:])), binary.BigEndian.Uint16(raw[2:]))
	case address.Family == unix.AF_UNIX && len(raw) > 2 && raw[2] == 0:
		address.Path, address.Abstract = string(raw[3:]), true
	case address.Family == unix.AF_UNIX:
		address.Path = unix.ByteSliceToString(raw[2:])
	}
	return address
}
