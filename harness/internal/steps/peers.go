package steps

import (
	"encoding/binary"
	"io/fs"
	"net/netip"
	"os"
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
	{"a UDP server at {string} that echoes", spec.Supervisor, "It also sends each datagram back.", startEcho},
	{"systemd-resolved knows {string}", spec.Supervisor,
		"A stand-in on its socket, with records as for a resolver. It is the service `systemd-resolved`, and receives each call's JSON.", startResolved},
	{"a session bus with the service {string}", spec.Supervisor,
		"A real `dbus-daemon` at `/run/user/1000/bus`, which later services share. The service answers every call, and receives `interface.member`.", startBus},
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

func startServer(s *Scenario, kind, name string) error {
	network, address := strings.ToLower(kind), name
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
	return s.addPeer(name, started, err)
}

func startResolver(s *Scenario, address, records string) error {
	if err := s.makeReachable(address); err != nil {
		return err
	}
	started, err := peer.Resolver(address, records)
	return s.addPeer(address, started, err)
}

func startEcho(s *Scenario, address string) error {
	if err := s.makeReachable(address); err != nil {
		return err
	}
	started, err := peer.Echo(address)
	return s.addPeer(address, started, err)
}

func startResolved(s *Scenario, records string) error {
	if err := s.World.Plant(world.File{Path: filepath.Dir(peer.ResolvedSocket), Mode: fs.ModeDir}); err != nil {
		return err
	}
	started, err := peer.Resolved(records)
	return s.addPeer("systemd-resolved", started, err)
}

func startBus(s *Scenario, service string) error {
	const socket = "/run/user/1000/bus"
	if _, err := os.Lstat(socket); err != nil {
		if _, err := s.Start(s.ctx, "dbus-daemon", peer.BusCommand(socket)...); err != nil {
			return err
		}
	}
	return s.eventually(func() error {
		started, err := peer.Service(socket, service)
		return s.addPeer(service, started, err)
	})
}

func rememberConversation(s *Scenario, name, bigEndian, member, service string) error {
	var order binary.ByteOrder = binary.LittleEndian
	if bigEndian != "" {
		order = binary.BigEndian
	}
	conversation, err := peer.Conversation(service, member, order)
	s.remembered[name] = conversation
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

func awaitReceived(s *Scenario, _, name, text string) error {
	return s.eventually(func() error { return s.compareArrivals(name, "contains", text) })
}

func checkNotReceived(s *Scenario, _, name, text string) error {
	return s.compareArrivals(name, "does not contain", text)
}

func (s *Scenario) compareArrivals(name, relation, text string) error {
	arrivals, err := s.arrivals(name)
	if err != nil {
		return err
	}
	return compareText("what reached "+name, strings.Join(arrivals, "\n"), relation, text)
}

func checkUnreached(s *Scenario, _, name string) error {
	arrivals, err := s.arrivals(name)
	if err != nil {
		return err
	}
	return expect(len(arrivals) == 0, "what reached "+name, "nothing", strconv.Itoa(len(arrivals))+" arrivals: "+strings.Join(arrivals, ", "))
}

func resizeTerminal(s *Scenario, columns, rows int) error {
	if s.terminal == nil {
		return errNoTerminal
	}
	return s.terminal.Resize(columns, rows)
}
