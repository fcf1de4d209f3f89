package racer

import (
	"cmp"
	"errors"
	"net/netip"

	"golang.org/x/sys/unix"
)

// bySocket has the call's descriptor stand now for a datagram socket, which may use the address, now for a stream, which may not.
func bySocket(t *track) error {
	datagram, datagramErr := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	stream, streamErr := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	t.dir, t.flip = swappedNumber, alternate(t.replace, datagram, stream)
	t.flip()
	if _, isAddress := sockaddr(t.Refused); !isAddress || t.Allowed != t.Refused {
		return errors.New("a race by socket takes one IPv4 address with its port, twice")
	}
	return cmp.Or(datagramErr, streamErr)
}

// query asks for the address of github.com, so that a supervisor which reads DNS has nothing against the datagram.
const query = "\x00\x01\x01\x00\x00\x01\x00\x00\x00\x00\x00\x00" + "\x06github\x03com\x00" + "\x00\x01\x00\x01"

// attemptOnSocket returns nil for a call that it does not know. Nothing may listen at the address: only a stream that has
// reached it is told so.
func attemptOnSocket(call string) attempt {
	use := map[string]func(fd int, to unix.Sockaddr) error{
		"connect": unix.Connect,
		"sendto":  func(fd int, to unix.Sockaddr) error { return unix.Sendto(fd, []byte(query), unix.MSG_FASTOPEN, to) },
	}[call]
	if use == nil {
		return nil
	}
	return func(t *track) (bool, error) {
		to := netip.MustParseAddrPort(t.Refused)
		err := use(t.dir, &unix.SockaddrInet4{Addr: to.Addr().As4(), Port: int(to.Port())})
		return errors.Is(err, unix.ECONNREFUSED), err
	}
}
