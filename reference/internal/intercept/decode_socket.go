package intercept

import (
	"encoding/binary"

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
