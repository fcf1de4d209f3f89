package peer

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
)

// BusCommand is the command line of a session bus that listens on socket.
func BusCommand(socket string) []string {
	return []string{"/bin/sh", "-c", `exec dbus-daemon --session --nofork --nopidfile --address="unix:path=$0"`, socket}
}

// Service joins the bus under name, and answers every method call. An arrival is "interface.member".
func Service(socket, name string) (*Peer, error) {
	conn, err := dbus.Connect("unix:path=" + socket)
	if err != nil {
		return nil, fmt.Errorf("is dbus-daemon installed? %w", err)
	}
	if _, err := conn.RequestName(name, dbus.NameFlagDoNotQueue); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	const barrierMethod = "conform.Barrier.Cross"
	p := newPeer(func() error { return conn.Object(name, "/").Go(barrierMethod, dbus.FlagNoReplyExpected, nil).Err })
	// The library drops what does not fit.
	messages := make(chan *dbus.Message, 1024)
	conn.Eavesdrop(messages)
	go func() {
		for message := range messages {
			if message.Type != dbus.TypeMethodCall {
				continue
			}
			method := fmt.Sprintf("%v.%v", message.Headers[dbus.FieldInterface].Value(), message.Headers[dbus.FieldMember].Value())
			if method == barrierMethod {
				p.arrive()(barrier)
				continue
			}
			p.arrive()(method)
			body := replyTo(method)
			conn.Send(&dbus.Message{Type: dbus.TypeMethodReply, Body: body, Headers: map[dbus.HeaderField]dbus.Variant{
				dbus.FieldDestination: message.Headers[dbus.FieldSender],
				dbus.FieldReplySerial: dbus.MakeVariant(message.Serial()),
				dbus.FieldSignature:   dbus.MakeVariant(dbus.SignatureOf(body...)),
			}}, nil)
		}
	}()
	return p, nil
}

// replyTo gives a real client of the notification service the types that it insists on.
func replyTo(method string) []any {
	switch method {
	case "org.freedesktop.Notifications.GetServerInformation":
		return []any{"stand-in", "none", "1", "1.2"}
	case "org.freedesktop.Notifications.GetCapabilities":
		return []any{[]string{"body"}}
	case "org.freedesktop.Notifications.Notify":
		return []any{uint32(1)}
	}
	return []any{"done"}
}

// Conversation returns, in hexadecimal, all that a client writes to log in and call one method ("interface.member").
func Conversation(service, method string, order binary.ByteOrder) (string, error) {
	var stream bytes.Buffer
	fmt.Fprintf(&stream, "\x00AUTH EXTERNAL %x\r\nBEGIN\r\n", strconv.Itoa(os.Getuid()))
	for i, call := range [][3]string{{"org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus.Hello"}, {service, "/", method}} {
		dot := strings.LastIndex(call[2], ".")
		message := dbus.Message{Type: dbus.TypeMethodCall, Headers: map[dbus.HeaderField]dbus.Variant{
			dbus.FieldDestination: dbus.MakeVariant(call[0]),
			dbus.FieldPath:        dbus.MakeVariant(dbus.ObjectPath(call[1])),
			dbus.FieldInterface:   dbus.MakeVariant(call[2][:max(dot, 0)]),
			dbus.FieldMember:      dbus.MakeVariant(call[2][dot+1:]),
		}}
		start := stream.Len()
		if err := message.EncodeTo(&stream, order); err != nil {
			return "", err
		}
		// The library numbers a message only when it sends it.
		order.PutUint32(stream.Bytes()[start+8:], uint32(i+1))
	}
	return hex.EncodeToString(stream.Bytes()), nil
}
