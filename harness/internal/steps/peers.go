package steps

import (
	"encoding/binary"
	"io/fs"
	"net/netip"
	"path/filepath"
	"strconv"
	"strings"

	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/world"
	"grith-conformance/harness/internal/world/peer"
)

var peerSteps = []Definition{
	{"a (TCP|UDP|unix) server at {string}", spec.Supervisor,
		"Records what reaches it. The address is `192.0.2.10:80`, `[::1]:80`, a path or `@abstract`, and exists only in the world.", startServer},
	{"a resolver at {string} that knows {string}", spec.Supervisor,
		"A DNS server with records such as `a.test=192.0.2.10, b.test=192.0.2.11`. It receives the names asked for.", startResolver},
	{"a session bus with the service {string}", spec.Supervisor,
		"A real `dbus-daemon` at `/run/user/1000/bus`. The service answers every call, and receives `interface.member`.", startBus},
	{"{string} is a [big-endian ]D-Bus conversation that calls {string} on {string}", spec.Supervisor,
		"Remembers, in hexadecimal, a client's handshake, its Hello and a call of `interface.member` on the service.", rememberConversation},
	{"the (server|resolver|service) {string} receives {string}", spec.Supervisor, "Waits for the text to arrive.", awaitReceived},
	{"the (server|resolver|service) {string} has not received {string}", spec.Supervisor, "Counts all that was sent before this step.", checkNotReceived},
	{"nothing has reached the (server|resolver|service) {string}", spec.Supervisor, "No connection, datagram or call.", checkUnreached},
	{"the terminal is resized to {int} columns and {int} rows", spec.Supervisor, "The latest terminal, which starts at 120 by 40.", resizeTerminal},
}

// peers holds the scenario's servers by the address or name that it gave them.
type peers map[string]*peer.Peer

func (s *Scenario) addPeer(name string, started *peer.Peer, err error) error {
	all := stateOf[peers](s)
	if *all == nil {
		*all = peers{}
	}
	(*all)[name] = started
	return err
}

// makeReachable gives the world an address that is not loopback.
func (s *Scenario) makeReachable(address string) error {
	parsed, err := netip.ParseAddrPort(address)
	if err != nil || parsed.Addr().IsLoopback() {
		return err
	}
	return s.World.AddAddress(parsed.Addr())
}

func startServer(s *Scenario, a Args) error {
	network, address := strings.ToLower(a.Text(0)), a.Text(1)
	var err error
	switch {
	case network != "unix":
		err = s.makeReachable(address)
	case !strings.HasPrefix(address, "@"):
		address = s.World.Abs(address)
		err = s.World.Plant(world.File{Path: filepath.Dir(address), Mode: fs.ModeDir})
	}
	if err != nil {
		return err
	}
	started, err := peer.Listen(network, address)
	return s.addPeer(a.Text(1), started, err)
}

func startResolver(s *Scenario, a Args) error {
	if err := s.makeReachable(a.Text(0)); err != nil {
		return err
	}
	started, err := peer.Resolver(a.Text(0), a.Text(1))
	return s.addPeer(a.Text(0), started, err)
}

func startBus(s *Scenario, a Args) error {
	const socket = "/run/user/1000/bus"
	if _, err := s.Start(s.ctx, "dbus-daemon", peer.BusCommand(socket)...); err != nil {
		return err
	}
	return s.eventually(func() error {
		started, err := peer.Service(socket, a.Text(0))
		return s.addPeer(a.Text(0), started, err)
	})
}

func rememberConversation(s *Scenario, a Args) error {
	var order binary.ByteOrder = binary.LittleEndian
	if a.Text(1) != "" {
		order = binary.BigEndian
	}
	conversation, err := peer.Conversation(a.Text(3), a.Text(2), order)
	s.remembered[a.Text(0)] = conversation
	return err
}

// arrivals returns everything that has been sent to the named peer so far.
func (s *Scenario) arrivals(name string) ([]string, error) {
	named, found := (*stateOf[peers](s))[name]
	if !found {
		return nil, drive.GiveUp(mismatch("the server", name, "none was started under that name"))
	}
	return named.Arrivals(s.ctx)
}

func awaitReceived(s *Scenario, a Args) error {
	return s.eventually(func() error { return s.compareArrivals(a.Text(1), "contains", a.Text(2)) })
}

func checkNotReceived(s *Scenario, a Args) error {
	return s.compareArrivals(a.Text(1), "does not contain", a.Text(2))
}

func (s *Scenario) compareArrivals(name, relation, text string) error {
	arrivals, err := s.arrivals(name)
	if err != nil {
		return err
	}
	return compareText("what reached "+name, strings.Join(arrivals, "\n"), relation, text)
}

func checkUnreached(s *Scenario, a Args) error {
	arrivals, err := s.arrivals(a.Text(1))
	if err != nil {
		return err
	}
	return expect(len(arrivals) == 0, "what reached "+a.Text(1), "nothing", strconv.Itoa(len(arrivals))+" arrivals: "+strings.Join(arrivals, ", "))
}

func resizeTerminal(s *Scenario, a Args) error {
	if s.terminal == nil {
		return errNoTerminal
	}
	return s.terminal.Resize(a.Int(0), a.Int(1))
}
