package network

import (
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept"
)

// Connecting a UDP socket sends nothing, and libraries do it only to learn the route. But write is never trapped, so
// the socket cannot be given its peer unjudged. It is parked instead: connected to a sink of the supervisor's, which
// listens on the address that the route would have given it. The first datagram there is what gets judged.

const (
	// sweepEvery is how many sockets are parked between two searches for those that the tool has closed.
	sweepEvery = 64
	// maxParked bounds the descriptors that a tool can make the supervisor hold. Beyond it a connect is judged at once.
	maxParked = 512
)

type parkedSocket struct {
	event  *intercept.Event
	socket intercept.Socket
	// from is the socket's own address, and to the one that the tool asked for.
	from, to netip.AddrPort
	sink     *net.UDPConn
}

// parking holds a session's parked sockets.
type parking struct {
	mu      sync.Mutex // guards the rest
	sockets []*parkedSocket
	arrived int
}

// park reports false if the socket cannot be parked, and the connect must be judged as it is.
func (n *Network) park(ev *intercept.Event, op intercept.Connect, to netip.AddrPort) (intercept.Verdict, bool) {
	// A link-local address needs its scope, which the event does not carry.
	if !to.Addr().IsGlobalUnicast() || op.Confined || !canRelay(ev, op.Socket) || !sharesUser(ev) || n.parking.isFull() {
		return intercept.Verdict{}, false
	}
	source, err := sourceFor(to)
	if err != nil {
		n.gate.Pass(ev, connectCall(to), "no route")
		return outcome(err), true
	}
	p := &parkedSocket{event: ev, socket: op.Socket, to: to}
	if p.sink, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(source, 0))); err != nil {
		return intercept.Verdict{}, false
	}
	if err := onSocket(ev, op.Socket, func(fd int) (err error) {
		if err = unix.Connect(fd, sockaddr(op.Socket.Domain, p.sinkAddress())); err == nil {
			p.from, err = localAddress(fd)
		}
		return err
	}); err != nil {
		p.sink.Close()
		return intercept.Verdict{}, false
	}
	n.gate.Pass(ev, connectCall(to), "nothing sent yet")
	n.parking.add(p)
	n.relays.Go(func() {
		defer n.parking.remove(p)
		n.judgeFirstDatagram(p)
	})
	return intercept.Return(0), true
}

func (n *Network) judgeFirstDatagram(p *parkedSocket) {
	defer p.sink.Close()
	first, sent := p.receive(true)
	if !sent {
		return
	}
	allowed := n.gate.Await(n.session, n.outbound(p.event, p.to))
	fd, err := p.borrow()
	if err != nil && allowed {
		// The tool has closed the socket, and so expects no reply.
		fd, err = unix.Socket(p.socket.Domain, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	}
	if err != nil {
		return
	}
	defer unix.Close(fd)
	// A datagram may be lost, so the errors of these sends are of no use to anyone.
	if !allowed {
		// This one bounces off the closed port, and the tool gets ECONNREFUSED rather than waiting for a reply.
		p.sink.Close()
		_ = unix.Sendto(fd, nil, unix.MSG_DONTWAIT, sockaddr(p.socket.Domain, p.sinkAddress()))
		return
	}
	p.release(fd)
	for datagram, more := first, true; more; datagram, more = p.receive(false) {
		_ = unix.Sendto(fd, datagram, unix.MSG_DONTWAIT, sockaddr(p.socket.Domain, p.to))
	}
}

func (p *parkedSocket) sinkAddress() netip.AddrPort {
	return unmapped(p.sink.LocalAddr().(*net.UDPAddr).AddrPort())
}

// receive returns the next datagram that the socket has sent. It waits only if asked to, and then until dismiss.
func (p *parkedSocket) receive(wait bool) (datagram []byte, got bool) {
	raw, err := p.sink.SyscallConn()
	if err != nil {
		return nil, false
	}
	take := func(fd uintptr) bool {
		for !got {
			size, _, err := unix.Recvfrom(int(fd), nil, unix.MSG_PEEK|unix.MSG_TRUNC)
			if err != nil {
				break
			}
			datagram = make([]byte, size)
			_, sender, err := unix.Recvfrom(int(fd), datagram, 0)
			got = err == nil && addressOf(sender) == p.from
		}
		return got
	}
	if !wait || raw.Read(take) != nil {
		// Past its deadline Read does not look, though a datagram may have come in time.
		_ = raw.Control(func(fd uintptr) { take(fd) })
	}
	return datagram, got
}

// dismiss ends the wait for a first datagram. One that has already been sent is still judged.
func (p *parkedSocket) dismiss() { _ = p.sink.SetReadDeadline(time.Now()) }

// release gives the socket the peer that it asked for, unless the tool has since connected it elsewhere.
func (p *parkedSocket) release(fd int) {
	if peer, err := unix.Getpeername(fd); err == nil && addressOf(peer) == p.sinkAddress() {
		_ = unix.Connect(fd, sockaddr(p.socket.Domain, p.to)) // if the route has gone, so has the peer
	}
}

// borrow returns a duplicate of the socket, which by now may have another number, or be a child's. Keeping one from the
// start would keep its port taken after the tool had closed it.
func (p *parkedSocket) borrow() (int, error) {
	if fd, err := duplicate(p.event, p.socket); err == nil {
		return fd, nil
	}
	name := "socket:[" + strconv.FormatUint(p.socket.Inode, 10) + "]"
	for _, process := range []string{strconv.Itoa(p.event.PID), "[0-9]*"} {
		links, _ := filepath.Glob("/proc/" + process + "/fd/*")
		for _, link := range links {
			if target, _ := os.Readlink(link); target != name {
				continue
			}
			pid, _ := strconv.Atoi(strings.Split(link, "/")[2])
			socket := p.socket
			socket.FD, _ = strconv.Atoi(filepath.Base(link))
			if fd, err := duplicate(&intercept.Event{Thread: intercept.Leader(pid)}, socket); err == nil {
				return fd, nil
			}
		}
	}
	return -1, unix.EBADF
}

// release is for a send that names the very peer that its socket was parked for, and has been allowed. The reply would
// not reach a socket that is connected to the sink.
func (k *parking) release(ev *intercept.Event, socket intercept.Socket, allowed netip.AddrPort) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, p := range k.sockets {
		if p.socket.Inode == socket.Inode && p.to == allowed {
			_ = onSocket(ev, socket, func(fd int) error { p.release(fd); return nil }) // the send will fail likewise
		}
	}
}

func (k *parking) add(p *parkedSocket) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.sockets = append(k.sockets, p)
}

func (k *parking) remove(gone *parkedSocket) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.sockets = slices.DeleteFunc(k.sockets, func(p *parkedSocket) bool { return p == gone })
}

// isFull is asked once for each socket that arrives, and now and then dismisses those that the tool has closed.
func (k *parking) isFull() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.arrived++; k.arrived%sweepEvery == 0 {
		if open, err := openUDPSockets(); err == nil {
			for _, p := range k.sockets {
				if !open[p.socket.Inode] {
					p.dismiss()
				}
			}
		}
	}
	return len(k.sockets) >= maxParked
}

func (k *parking) close() {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, p := range k.sockets {
		p.dismiss()
	}
}

// openUDPSockets returns the inode numbers of the UDP sockets that have a port.
func openUDPSockets() (map[uint64]bool, error) {
	const inodeColumn = 9
	table, err := os.ReadFile("/proc/net/udp")
	sixes, _ := os.ReadFile("/proc/net/udp6") // missing without IPv6
	open := map[uint64]bool{}
	for line := range strings.Lines(string(table) + string(sixes)) {
		if fields := strings.Fields(line); len(fields) > inodeColumn {
			inode, _ := strconv.ParseUint(fields[inodeColumn], 10, 64)
			open[inode] = true
		}
	}
	return open, err
}
