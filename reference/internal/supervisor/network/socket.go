package network

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept"
)

// onSocket runs act on a duplicate of the tool's socket. What the supervisor does there itself, no other thread of
// the tool can alter between the decision and the call.
func onSocket(ev *intercept.Event, socket intercept.Socket, act func(fd int) error) error {
	fd, err := duplicate(ev, socket)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return act(fd)
}

// duplicate fails if the socket's number has come to mean something else.
func duplicate(ev *intercept.Event, socket intercept.Socket) (int, error) {
	fd, err := ev.Dup(socket.FD)
	if err != nil {
		return -1, err
	}
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil || stat.Ino != socket.Inode {
		unix.Close(fd)
		return -1, unix.EBADF
	}
	return fd, nil
}

// sourceFor returns the address from which this machine sends to another.
func sourceFor(to netip.AddrPort) (netip.Addr, error) {
	probe, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(to))
	if err != nil {
		return netip.Addr{}, err
	}
	defer probe.Close()
	return probe.LocalAddr().(*net.UDPAddr).AddrPort().Addr().Unmap(), nil
}

// outcome gives the tool the result of a call that was made on its behalf.
func outcome(err error) intercept.Verdict {
	if err == nil {
		return intercept.Return(0)
	}
	if errno, ok := errors.AsType[unix.Errno](err); ok {
		return intercept.Fail(errno)
	}
	return intercept.Deny()
}

// canRelay reports whether the supervisor reaches the same peers as the socket does. In a network namespace of the
// tool's own, a relay would be unreachable, or a way out. A socket keeps the namespace that it was made in, so it is
// asked and not its thread, except before Linux 5.14, which cannot say.
func canRelay(ev *intercept.Event, socket intercept.Socket) bool {
	ours, err := ownNamespaceCookie()
	if err != nil {
		return sharesNamespace(ev, "net")
	}
	var theirs uint64
	err = onSocket(ev, socket, func(fd int) (err error) {
		theirs, err = unix.GetsockoptUint64(fd, unix.SOL_SOCKET, unix.SO_NETNS_COOKIE)
		return err
	})
	// A socket that cannot be asked goes to the relay, where the same failure refuses the call.
	return err != nil || theirs == ours
}

var ownNamespaceCookie = sync.OnceValues(func() (uint64, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(fd)
	return unix.GetsockoptUint64(fd, unix.SOL_SOCKET, unix.SO_NETNS_COOKIE)
})

func sharesNamespace(ev *intercept.Event, kind string) bool {
	theirs, err := os.Readlink(procPath(ev, "ns/"+kind))
	ours, _ := os.Readlink("/proc/self/ns/" + kind)
	return err == nil && theirs == ours
}

// sharesUser reports whether the thread runs as the supervisor's user, so that a peer would trust them alike.
func sharesUser(ev *intercept.Event) bool {
	var stat unix.Stat_t
	return unix.Stat(procPath(ev, ""), &stat) == nil && int(stat.Uid) == os.Geteuid()
}

func procPath(ev *intercept.Event, entry string) string {
	return "/proc/" + strconv.Itoa(ev.TID) + "/" + entry
}

func isUDP(socket intercept.Socket) bool { return socket.Protocol == unix.IPPROTO_UDP }

// sockaddr spells an address for a socket of the given domain.
func sockaddr(domain int, address netip.AddrPort) unix.Sockaddr {
	if addr := address.Addr().Unmap(); domain == unix.AF_INET && addr.Is4() {
		return &unix.SockaddrInet4{Addr: addr.As4(), Port: int(address.Port())}
	}
	return &unix.SockaddrInet6{Addr: address.Addr().As16(), Port: int(address.Port())}
}

// addressOf gives the zero address for any but an IP socket's.
func addressOf(address unix.Sockaddr) netip.AddrPort {
	switch address := address.(type) {
	case *unix.SockaddrInet4:
		return netip.AddrPortFrom(netip.AddrFrom4(address.Addr), uint16(address.Port))
	case *unix.SockaddrInet6:
		return netip.AddrPortFrom(netip.AddrFrom16(address.Addr).Unmap(), uint16(address.Port))
	}
	return netip.AddrPort{}
}

func localAddress(fd int) (netip.AddrPort, error) {
	local, err := unix.Getsockname(fd)
	if address := addressOf(local); address.IsValid() {
		return address, nil
	}
	return netip.AddrPort{}, errors.Join(err, unix.EAFNOSUPPORT)
}

func wildcard(domain int) netip.AddrPort {
	if domain == unix.AF_INET6 {
		return netip.AddrPortFrom(netip.IPv6Unspecified(), 0)
	}
	return netip.AddrPortFrom(netip.IPv4Unspecified(), 0)
}

func loopbackLike(addr netip.Addr) netip.Addr {
	if addr.Is4() {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return netip.IPv6Loopback()
}
