package dns

import (
	"bytes"
	"encoding/binary"
	"errors"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"

	"golang.org/x/net/dns/dnsmessage"
)

const (
	maxDatagram = 1<<16 - 1
	// answerTimeout is above any stub resolver's own, so it only frees the socket.
	answerTimeout = 30 * time.Second
	// maxInFlight bounds the queries being judged or awaited. More are dropped, as by a busy resolver.
	maxInFlight = 256
)

// Judge decides the datagrams of one socket.
type Judge interface {
	// AllowQuery decides a query.
	AllowQuery(Query) bool
	// Unparseable is told of a datagram that was dropped because it is no query.
	Unparseable(error)
}

// Relay stands in for one resolver. A socket connected to it in the resolver's place cannot get a byte out
// unjudged, even with write, which is never trapped; and every answer is seen before the tool can use it.
type Relay struct {
	conn     *net.UDPConn
	upstream netip.AddrPort
	names    *Names
	inFlight chan struct{}

	mu     sync.Mutex // guards judges
	judges map[uint16]Judge
}

// Listen starts a relay on local that forwards to upstream. It records answers in names, unless that is nil.
func Listen(local netip.Addr, upstream netip.AddrPort, names *Names) (*Relay, error) {
	conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(local, 0)))
	if err != nil {
		return nil, err
	}
	r := &Relay{conn: conn, upstream: upstream, names: names, inFlight: make(chan struct{}, maxInFlight), judges: map[uint16]Judge{}}
	go r.serve()
	return r, nil
}

// Addr is where the relay listens, and where its answers come from.
func (r *Relay) Addr() netip.AddrPort { return r.conn.LocalAddr().(*net.UDPAddr).AddrPort() }

// Close stops the relay.
func (r *Relay) Close() error { return r.conn.Close() }

// Admit makes the relay serve the local socket that has the given port. It ignores all others.
func (r *Relay) Admit(port uint16, judge Judge) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.judges[port] = judge
}

// Forward sends a query that is already allowed, and has its answer delivered to asker. It does not wait.
func (r *Relay) Forward(query Query, asker netip.AddrPort) {
	r.start(func() { r.exchange(query, asker) })
}

func (r *Relay) start(work func()) {
	select {
	case r.inFlight <- struct{}{}:
		go func() {
			defer func() { <-r.inFlight }()
			work()
		}()
	default:
	}
}

func (r *Relay) serve() {
	buffer := make([]byte, maxDatagram)
	for {
		n, asker, err := r.conn.ReadFromUDPAddrPort(buffer)
		if err != nil {
			return
		}
		r.mu.Lock()
		judge := r.judges[asker.Port()]
		r.mu.Unlock()
		if from := asker.Addr(); judge == nil || (!from.IsLoopback() && from != r.Addr().Addr()) {
			continue
		}
		packet := bytes.Clone(buffer[:n])
		r.start(func() {
			switch query, err := ParseQuery(packet); {
			case err != nil:
				judge.Unparseable(err)
			case judge.AllowQuery(query):
				r.exchange(query, asker)
			default:
				r.fail(query, asker, dnsmessage.RCodeRefused)
			}
		})
	}
}

func (r *Relay) exchange(query Query, asker netip.AddrPort) {
	response, err := r.ask(query)
	if err != nil {
		// Unsupervised, the asker would have had the same error at once and tried its next resolver.
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			r.fail(query, asker, dnsmessage.RCodeServerFailure)
		}
		return
	}
	if r.names != nil {
		r.names.learn(query, response, time.Now())
	}
	r.deliver(response, asker)
}

// ask uses a fresh socket, so that each query has an unguessable source port.
func (r *Relay) ask(query Query) ([]byte, error) {
	conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(r.upstream))
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if err := conn.SetDeadline(time.Now().Add(answerTimeout)); err != nil {
		return nil, err
	}
	if _, err := conn.Write(query.packet); err != nil {
		return nil, err
	}
	buffer := make([]byte, maxDatagram)
	for {
		n, err := conn.Read(buffer)
		if err != nil || (n >= 2 && binary.BigEndian.Uint16(buffer) == query.id) {
			return buffer[:n], err
		}
	}
}

func (r *Relay) fail(query Query, asker netip.AddrPort, code dnsmessage.RCode) {
	if response, err := query.failure(code); err == nil {
		r.deliver(response, asker)
	}
}

// deliver may lose the datagram, like any network; the asker retries.
func (r *Relay) deliver(response []byte, asker netip.AddrPort) {
	_, _ = r.conn.WriteToUDPAddrPort(response, asker)
}
