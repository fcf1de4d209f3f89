// Package peer runs the servers that a scenario's agent talks to inside its world, and records what reaches them.
// They live as long as the scenario's process.
package peer

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
)

// barrier is what a peer sends itself. Arrivals keep their order, so once it is in, so is all that was sent earlier.
const barrier = "grith-conform-barrier"

// Peer is one server.
type Peer struct {
	sendBarrier func() error
	crossed     chan struct{}

	mu sync.Mutex // guards arrivals
	// arrivals has the text of each connection, datagram or call.
	arrivals []*strings.Builder
}

func newPeer(sendBarrier func() error) *Peer {
	return &Peer{sendBarrier: sendBarrier, crossed: make(chan struct{}, 1)}
}

// Arrivals lists the connections, datagrams or calls that were sent before now, each as its text so far.
func (p *Peer) Arrivals(ctx context.Context) ([]string, error) {
	if err := p.sendBarrier(); err != nil {
		return nil, err
	}
	select {
	case <-p.crossed:
	case <-ctx.Done():
		return nil, fmt.Errorf("the scenario's own server does not answer: %w", ctx.Err())
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	texts := make([]string, len(p.arrivals))
	for i, arrival := range p.arrivals {
		texts[i] = arrival.String()
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == barrier }), nil
}

// arrive records an arrival, and returns the function that adds to its text.
func (p *Peer) arrive() func(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	arrival := new(strings.Builder)
	p.arrivals = append(p.arrivals, arrival)
	return func(text string) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if arrival.WriteString(text); arrival.String() == barrier {
			p.crossed <- struct{}{}
		}
	}
}

// Listen starts a server that only listens. network is "tcp", "udp" or "unix".
func Listen(network, address string) (*Peer, error) {
	if network == "udp" {
		return serveDatagrams(address, func(datagram []byte) (string, []byte) { return string(datagram), nil })
	}
	return serveStreams(network, address, record)
}

// serveStreams gives handle each connection, and the function that adds to its text.
func serveStreams(network, address string, handle func(net.Conn, func(string))) (*Peer, error) {
	listener, err := net.Listen(network, address)
	if err != nil {
		return nil, err
	}
	p := newPeer(func() error { return send(network, address) })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go handle(conn, p.arrive())
		}
	}()
	return p, nil
}

func record(conn net.Conn, add func(string)) {
	defer conn.Close()
	buffer := make([]byte, 4096)
	for {
		n, err := conn.Read(buffer)
		if err != nil {
			return
		}
		add(string(buffer[:n]))
	}
}

// Echo starts a UDP server that sends each datagram back.
func Echo(address string) (*Peer, error) {
	return serveDatagrams(address, func(datagram []byte) (string, []byte) { return string(datagram), datagram })
}

// serveDatagrams records the text that handle makes of each datagram, and sends back its reply, if any.
func serveDatagrams(address string, handle func([]byte) (text string, reply []byte)) (*Peer, error) {
	conn, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, err
	}
	p := newPeer(func() error { return send("udp", address) })
	go func() {
		buffer := make([]byte, 1<<16)
		for {
			n, sender, err := conn.ReadFrom(buffer)
			if err != nil {
				return
			}
			text, reply := handle(buffer[:n])
			if p.arrive()(text); reply != nil {
				// The sender may have gone.
				_, _ = conn.WriteTo(reply, sender)
			}
		}
	}()
	return p, nil
}

func send(network, address string) error {
	conn, err := net.Dial(network, address)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.Write([]byte(barrier))
	return err
}
