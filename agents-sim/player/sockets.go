package player

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/abi"
	"grith-conformance/agents-sim/script"
)

func (c *compiler) keyword(word script.Expression, wanted string) {
	if word.Text != wanted {
		c.fail("want %q, found %q", wanted, word.Text)
	}
}

// keeping gets a descriptor and hands it to use. Its result is the descriptor, which it closes only on failure.
func keeping(open behaviour, use func(a *actor, descriptor uintptr) Outcome) behaviour {
	return func(a *actor) Outcome {
		opened := open(a)
		if !opened.Succeeded() {
			return opened
		}
		if outcome := use(a, uintptr(opened.Value)); !outcome.Succeeded() {
			a.call(unix.SYS_CLOSE, uintptr(opened.Value))
			return outcome
		}
		return opened
	}
}

func newSocket(family uintptr, kind int) behaviour {
	return calling(unix.SYS_SOCKET, constant(int(family)), constant(kind))
}

func (c *compiler) socket(w words, connectOrBind uintptr) behaviour {
	kind := unix.SOCK_STREAM
	if len(w) == 2 {
		c.keyword(w[0], "udp")
		kind = unix.SOCK_DGRAM
	}
	return c.socketAt(w[len(w)-1], kind, connectOrBind)
}

func (c *compiler) socketAt(word script.Expression, kind int, connectOrBind uintptr) behaviour {
	address, family := c.address(word)
	return keeping(newSocket(family, kind), func(a *actor, socket uintptr) Outcome {
		return a.call(connectOrBind, socket, address.constant, address.size.constant)
	})
}

func (c *compiler) listen(w words) behaviour {
	return keeping(c.socket(w, unix.SYS_BIND), func(a *actor, socket uintptr) Outcome {
		return a.call(unix.SYS_LISTEN, socket, unix.SOMAXCONN)
	})
}

func (c *compiler) localAddress(w words) behaviour {
	socket, address := c.numberIn(w[0]), c.allocate(unix.SizeofSockaddrAny)
	return func(a *actor) Outcome {
		a.addressSize = unix.SizeofSockaddrAny
		outcome := a.call(unix.SYS_GETSOCKNAME, a.value(socket.number), address.constant, uintptr(unsafe.Pointer(&a.addressSize)))
		if outcome.Succeeded() {
			a.gotSize = len(abi.Address(address.memory[:a.addressSize]).AppendTo(a.got[:0]))
		}
		return outcome
	}
}

// send is "send NAME DATA" or "send DATA to ADDR".
func (c *compiler) send(w words) behaviour {
	if len(w) == 2 {
		data := c.data(w[1])
		return calling(unix.SYS_SENDTO, c.numberIn(w[0]), data, argument{number: data.size}, constant(unix.MSG_NOSIGNAL))
	}
	c.keyword(w[1], "to")
	data := c.data(w[0])
	address, family := c.address(w[2])
	return using(newSocket(family, unix.SOCK_DGRAM), func(a *actor, socket uintptr) Outcome {
		return a.call(unix.SYS_SENDTO, socket, data.constant, a.value(data.size), 0, address.constant, address.size.constant)
	})
}

func (c *compiler) receive(w words) behaviour {
	socket := c.numberIn(w[0])
	return func(a *actor) Outcome { return a.fill(unix.SYS_RECVFROM, a.value(socket.number)) }
}

func (c *compiler) resolve(w words) behaviour {
	c.keyword(w[len(w)-2], "at")
	query := c.dnsQuery(w[:len(w)-2])
	return using(c.socketAt(w[len(w)-1], unix.SOCK_DGRAM, unix.SYS_CONNECT), func(a *actor, socket uintptr) Outcome {
		if sent := a.call(unix.SYS_SENDTO, socket, query.constant, query.size.constant); !sent.Succeeded() {
			return sent
		}
		return a.fill(unix.SYS_RECVFROM, socket)
	})
}
