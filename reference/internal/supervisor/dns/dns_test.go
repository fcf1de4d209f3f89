package dns

import (
	"fmt"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/dns/dnsmessage"
)

var shared = netip.MustParseAddr("192.0.2.1")

func question(name string, kind dnsmessage.Type) dnsmessage.Message {
	return dnsmessage.Message{Questions: []dnsmessage.Question{{Name: dnsmessage.MustNewName(name), Type: kind, Class: dnsmessage.ClassINET}}}
}

func pack(t testing.TB, message dnsmessage.Message) []byte {
	packet, err := message.Pack()
	require.NoError(t, err)
	return packet
}

// response answers name with the shared address, under an alias.
func response(t testing.TB, name string, ttl uint32) []byte {
	message := question(name, dnsmessage.TypeA)
	message.Response = true
	message.Answers = []dnsmessage.Resource{{
		Header: dnsmessage.ResourceHeader{Name: dnsmessage.MustNewName("cdn.test."), Class: dnsmessage.ClassINET, TTL: ttl},
		Body:   &dnsmessage.AResource{A: shared.As4()},
	}}
	return pack(t, message)
}

func TestParseQuery(t *testing.T) {
	for kind, mnemonic := range map[dnsmessage.Type]string{1: "A", 10: "NULL", 16: "TXT", 28: "AAAA", 255: "ANY", 999: "TYPE999"} {
		query, err := ParseQuery(pack(t, question("A\x1bb.Test.", kind)))
		require.NoError(t, err)
		assert.Equal(t, `a\027b.test `+mnemonic, query.Name+" "+query.Type)
	}
	double := question("a.test.", dnsmessage.TypeA)
	double.Questions = append(double.Questions, double.Questions...)
	for _, packet := range [][]byte{nil, pack(t, double), response(t, "a.test.", 1)} {
		_, err := ParseQuery(packet)
		assert.Error(t, err)
	}
}

func TestNamesExpire(t *testing.T) {
	var names Names
	now := time.Now()
	names.learn(Query{Name: "short.test"}, response(t, "short.test.", 1), now)
	names.learn(Query{Name: "long.test"}, response(t, "long.test.", 3600), now)
	names.learn(Query{Name: "asked.test"}, response(t, "other.test.", 3600), now)

	assert.Equal(t, []string{"long.test", "short.test"}, names.Of(shared, now.Add(9*time.Minute)))
	assert.Equal(t, []string{"long.test"}, names.Of(shared, now.Add(11*time.Minute)))
	assert.Empty(t, names.Of(shared, now.Add(2*time.Hour)))
}

func TestFloodOfNamesCannotPushOneOut(t *testing.T) {
	var names Names
	now := time.Now()
	for i := range 2 * maxNames {
		names.add(shared, fmt.Sprint(i, ".test"), now, now.Add(time.Hour))
	}
	assert.Empty(t, names.Of(shared, now))
}

func TestNameservers(t *testing.T) {
	assert.Equal(t, "[10.0.0.1 fe80::1%eth0]",
		fmt.Sprint(nameservers("# nameserver 10.9.9.9\r\nnameserver\t10.0.0.1 \r\n\nnameserver junk\nnameserver fe80::1%eth0")))
	assert.Equal(t, "[127.0.0.1]", fmt.Sprint(nameservers("")))
}

type allowOnly string

func (name allowOnly) AllowQuery(query Query) bool { return query.Name == string(name) }
func (allowOnly) Unparseable(error)                {}

func TestRelayNeverLeavesTheAskerWaiting(t *testing.T) {
	loopback := netip.MustParseAddr("127.0.0.1")
	// A connected socket keeps its port and refuses everyone else's datagrams, as a dead resolver does.
	dead, err := net.Dial("udp", "127.0.0.1:9")
	require.NoError(t, err)
	defer dead.Close()
	relay, err := Listen(loopback, dead.LocalAddr().(*net.UDPAddr).AddrPort(), nil)
	require.NoError(t, err)
	defer relay.Close()
	asker, err := net.Dial("udp", relay.Addr().String())
	require.NoError(t, err)
	defer asker.Close()
	relay.Admit(asker.LocalAddr().(*net.UDPAddr).AddrPort().Port(), allowOnly("allowed.test"))

	for name, code := range map[string]dnsmessage.RCode{"allowed.test.": dnsmessage.RCodeServerFailure, "other.test.": dnsmessage.RCodeRefused} {
		_, err := asker.Write(pack(t, question(name, dnsmessage.TypeA)))
		require.NoError(t, err)
		buffer := make([]byte, 512)
		n, err := asker.Read(buffer)
		require.NoError(t, err)
		var answer dnsmessage.Message
		require.NoError(t, answer.Unpack(buffer[:n]))
		assert.Equal(t, code, answer.RCode, name)
	}
}

func FuzzDatagram(f *testing.F) {
	f.Add(pack(f, question("a.test.", dnsmessage.TypeA)))
	f.Add(response(f, "a.test.", 1))
	f.Fuzz(func(t *testing.T, packet []byte) {
		new(Names).learn(Query{Name: "a.test"}, packet, time.Now())
		if query, err := ParseQuery(packet); err == nil {
			assert.Regexp(t, `^[!-~]*$`, query.Name)
		}
	})
}
