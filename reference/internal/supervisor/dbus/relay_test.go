package dbus

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"os"
	"strings"
	"testing"

	wire "github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

const handshake = "\x00AUTH EXTERNAL 30\r\nBEGIN\r\n"

// memberJudge allows the method Allowed, and no undecodable connection.
type memberJudge struct{}

func (memberJudge) Owner(string) string          { return "" }
func (memberJudge) AllowCall(method Method) bool { return method.Member == "Allowed" }
func (memberJudge) AllowConnection() bool        { return false }

func socketPair(t testing.TB) (a, b *net.UnixConn) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	require.NoError(t, err)
	wrap := func(fd int) *net.UnixConn {
		file := os.NewFile(uintptr(fd), "")
		defer file.Close()
		conn, err := net.FileConn(file)
		require.NoError(t, err)
		t.Cleanup(func() { conn.Close() })
		return conn.(*net.UnixConn)
	}
	return wrap(fds[0]), wrap(fds[1])
}

func startRelay(t testing.TB) (client, bus *net.UnixConn) {
	client, toClient := socketPair(t)
	bus, toBus := socketPair(t)
	go Relay(toClient, toBus, memberJudge{})
	return client, bus
}

func methodCall(t testing.TB, order binary.ByteOrder, member string, body ...any) string {
	message := wire.Message{Type: wire.TypeMethodCall, Body: body, Headers: map[wire.HeaderField]wire.Variant{
		wire.FieldPath:   wire.MakeVariant(wire.ObjectPath("/")),
		wire.FieldMember: wire.MakeVariant(member),
	}}
	if len(body) > 0 {
		message.Headers[wire.FieldSignature] = wire.MakeVariant(wire.SignatureOf(body...))
	}
	if len(body) > 0 && wire.SignatureOf(body...).String() == "h" {
		message.Headers[wire.FieldUnixFDs] = wire.MakeVariant(uint32(1))
	}
	var encoded bytes.Buffer
	require.NoError(t, message.EncodeTo(&encoded, order))
	return encoded.String()
}

// delivered returns what the bus gets of all that a client writes.
func delivered(t testing.TB, written string) string {
	client, bus := startRelay(t)
	go func() {
		_, _ = io.WriteString(client, written)
		client.Close()
	}()
	got, _ := io.ReadAll(bus)
	return string(got)
}

func TestOnlyAllowedCallsReachTheBus(t *testing.T) {
	large := methodCall(t, binary.BigEndian, "Allowed", strings.Repeat("x", 1<<20))
	refused := methodCall(t, binary.LittleEndian, "Refused")
	assert.True(t, delivered(t, handshake+refused+large+refused) == handshake+large)
}

func TestDoubtfulHandshakeStops(t *testing.T) {
	for _, line := range []string{"BEGIN now", "BEGIN\t", "begin", "DATA \nBEGIN"} {
		assert.Equal(t, "\x00", delivered(t, "\x00"+line+"\r\nDATA\r\n"), line)
	}
}

func TestDescriptorTravelsWithItsOwnCall(t *testing.T) {
	client, bus := startRelay(t)
	_, err := io.WriteString(client, handshake)
	require.NoError(t, err)
	var last string
	for _, member := range []string{"Refused", "Allowed"} {
		read, write, err := os.Pipe()
		require.NoError(t, err)
		_, err = write.WriteString(member)
		require.NoError(t, err)
		last = methodCall(t, binary.LittleEndian, member, wire.UnixFDIndex(0))
		_, _, err = client.WriteMsgUnix([]byte(last), unix.UnixRights(int(read.Fd())), nil)
		require.NoError(t, err)
		read.Close()
		write.Close()
	}

	received := stream{conn: bus}
	require.NoError(t, received.fill(len(handshake+last)))
	require.Len(t, received.descriptors, 1)
	content, err := io.ReadAll(os.NewFile(uintptr(received.descriptors[0]), ""))
	require.NoError(t, err)
	assert.Equal(t, "Allowed", string(content))
}

func FuzzClient(f *testing.F) {
	f.Add(methodCall(f, binary.LittleEndian, "Allowed", "text", []int32{1}))
	f.Add(methodCall(f, binary.BigEndian, "Refused"))
	f.Add("l\x01\x00\x01\xff\xff\xff\xff\x01\x00\x00\x00\xff\xff\xff\xff")
	f.Fuzz(func(t *testing.T, written string) {
		rest := []byte(strings.TrimPrefix(delivered(t, handshake+written), handshake))
		for len(rest) > 0 {
			size, err := frameSize(rest)
			require.NoError(t, err)
			message, err := decode(rest[:size])
			require.NoError(t, err)
			assert.True(t, message.Type != wire.TypeMethodCall || isRoutine(message, memberJudge{}.Owner) || methodOf(message).Member == "Allowed")
			rest = rest[size:]
		}
	})
}
