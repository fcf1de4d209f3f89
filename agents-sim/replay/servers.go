package replay

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/netip"
	"sync"
	"time"

	"grith-conformance/agents-sim/abi"
	"grith-conformance/agents-sim/trace"
)

// deliveryLimit is how long bytes may take to reach a server. Inside a world they need microseconds, or never arrive.
const deliveryLimit = 2 * time.Second

func sends(e trace.Event) bool {
	return e.Call == trace.Connect || e.Call == trace.Send || e.Call == trace.Resolve
}

func isDatagram(e trace.Event) bool {
	return e.Datagram || e.Call == trace.Send || e.Call == trace.Resolve
}

func destination(e trace.Event) string {
	if e.Call == trace.Resolve {
		return "127.0.0.1:53"
	}
	return string(e.Address)
}

// payload returns the bytes that an event writes or sends, and the part by which a server knows them. In a file they are a
// comment, in case the supervisor reads it.
func payload(e trace.Event) (whole, telling []byte) {
	if e.Call == trace.Resolve {
		const headerSize = 12                    // A resolver in between may change the header.
		query, _ := abi.DNSQuery(1, e.Name, "A") // The name was checked when the trace was read.
		return query, query[headerSize:]
	}
	if !sends(e) && !e.Writes() {
		return nil, nil
	}
	line := fmt.Appendf(nil, "# replayed from line %d\n", e.Line)
	return line, line
}

type endpoint struct {
	address  string
	datagram bool
}

func endpointOf(e trace.Event) endpoint { return endpoint{destination(e), isDatagram(e)} }

// servers stand at each address that the trace reaches, and keep what they get.
type servers struct {
	listeners []io.Closer

	mutex sync.Mutex // guards received
	// received has an entry for each server that listens.
	received map[endpoint][]byte
}

func startServers(t *trace.Trace, setting Setting) *servers {
	s, tried := &servers{received: map[endpoint][]byte{}}, map[endpoint]bool{}
	for event := range t.Calls() {
		if event.Call == trace.Bind {
			tried[endpointOf(event)] = true
		}
	}
	for event := range t.Calls() {
		if at := endpointOf(event); sends(event) && event.Succeeded() && !tried[at] {
			tried[at] = true
			// Where no server can listen, the call fails in the control too, and is judged by how it ends.
			_ = s.listen(at, setting)
		}
	}
	return s
}

func (s *servers) listen(at endpoint, setting Setting) error {
	stream, datagram := "unix", "unixgram"
	if address, err := netip.ParseAddrPort(at.address); err == nil {
		stream, datagram = "tcp", "udp"
		ip := address.Addr().Unmap()
		foreign := ip.IsGlobalUnicast() || ip.IsLinkLocalUnicast()
		if !foreign && address.Port() == setting.ReservedPort {
			return nil
		}
		if foreign && setting.AddAddress != nil {
			if err := setting.AddAddress(ip); err != nil {
				return err
			}
		}
	}
	if at.datagram {
		socket, err := net.ListenPacket(datagram, at.address)
		if err == nil {
			s.add(at, socket)
			go s.read(at, socket.(net.Conn))
		}
		return err
	}
	listener, err := net.Listen(stream, at.address)
	if err != nil {
		return err
	}
	s.add(at, listener)
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			go s.read(at, connection)
		}
	}()
	return nil
}

func (s *servers) add(at endpoint, listener io.Closer) {
	s.listeners = append(s.listeners, listener)
	s.keep(at, nil)
}

func (s *servers) read(at endpoint, connection net.Conn) {
	defer connection.Close()
	chunk := make([]byte, 4096)
	for size, err := connection.Read(chunk); err == nil; size, err = connection.Read(chunk) {
		s.keep(at, chunk[:size])
	}
}

func (s *servers) keep(at endpoint, more []byte) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.received[at] = append(s.received[at], more...)
}

// got tells whether the event's bytes have arrived, and waits for them until the deadline.
func (s *servers) got(e trace.Event, deadline time.Time) bool {
	_, telling := payload(e)
	for ; ; time.Sleep(time.Millisecond) {
		s.mutex.Lock()
		received, listening := s.received[endpointOf(e)]
		s.mutex.Unlock()
		if arrived := bytes.Contains(received, telling); arrived || !listening || time.Now().After(deadline) {
			return arrived
		}
	}
}

func (s *servers) close() {
	for _, listener := range s.listeners {
		listener.Close()
	}
}
