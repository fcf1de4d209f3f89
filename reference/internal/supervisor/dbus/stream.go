package dbus

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"

	wire "github.com/godbus/dbus/v5"
	"golang.org/x/sys/unix"
)

const (
	// maxMessage is the protocol's own limit; the others are far above what any client sends.
	maxMessage     = 128 << 20
	maxAuthLine    = 16 << 10
	maxDescriptors = 1024
	// descriptorsPerRead is the kernel's limit for one sendmsg.
	descriptorsPerRead = 253
	fixedHeader        = 16
)

var errUndecodable = errors.New("not the D-Bus protocol")

// stream reads one direction of a connection, and keeps the descriptors that arrive beside the bytes.
type stream struct {
	conn        *net.UnixConn
	pending     []byte
	descriptors []int
}

// fill reads until at least n bytes are pending.
func (s *stream) fill(n int) error {
	for len(s.pending) < n {
		data, control := make([]byte, 16<<10), make([]byte, unix.CmsgSpace(4*descriptorsPerRead))
		got, controlLen, _, _, err := s.conn.ReadMsgUnix(data, control)
		if err != nil {
			return err
		}
		messages, _ := unix.ParseSocketControlMessage(control[:controlLen])
		for _, message := range messages {
			received, _ := unix.ParseUnixRights(&message)
			s.descriptors = append(s.descriptors, received...)
		}
		if len(s.descriptors) > maxDescriptors {
			return errors.New("too many descriptors in flight")
		}
		if got == 0 {
			return io.EOF
		}
		s.pending = append(s.pending, data[:got]...)
	}
	return nil
}

// line returns the next line of the handshake, with its CRLF, and leaves it pending.
func (s *stream) line() ([]byte, error) {
	for {
		if end := bytes.Index(s.pending, []byte("\r\n")); end >= 0 {
			return s.pending[:end+2], nil
		}
		if len(s.pending) > maxAuthLine {
			return nil, errUndecodable
		}
		if err := s.fill(len(s.pending) + 1); err != nil {
			return nil, err
		}
	}
}

// frame returns the bytes of the next message and leaves them pending.
func (s *stream) frame() ([]byte, error) {
	if err := s.fill(fixedHeader); err != nil {
		return nil, err
	}
	size, err := frameSize(s.pending)
	if err != nil {
		return nil, err
	}
	if err := s.fill(size); err != nil {
		return nil, err
	}
	return s.pending[:size], nil
}

// forward sends the next n bytes, with up to count of the descriptors.
func (s *stream) forward(to *net.UnixConn, n, count int) error {
	defer s.discard(n, count)
	var control []byte
	if count = min(count, len(s.descriptors)); count > 0 {
		control = unix.UnixRights(s.descriptors[:count]...)
	}
	sent, _, err := to.WriteMsgUnix(s.pending[:n], control, nil)
	if err == nil && sent < n {
		_, err = to.Write(s.pending[sent:n])
	}
	return err
}

// discard drops the next n bytes and closes up to count of the descriptors.
func (s *stream) discard(n, count int) {
	count = min(count, len(s.descriptors))
	for _, descriptor := range s.descriptors[:count] {
		unix.Close(descriptor)
	}
	s.pending, s.descriptors = s.pending[n:], s.descriptors[count:]
}

// forwardRest copies everything else unread.
func (s *stream) forwardRest(to *net.UnixConn) {
	for s.fill(1) == nil && s.forward(to, len(s.pending), descriptorsPerRead) == nil {
	}
}

func frameSize(header []byte) (int, error) {
	var order binary.ByteOrder
	switch header[0] {
	case 'l':
		order = binary.LittleEndian
	case 'B':
		order = binary.BigEndian
	default:
		return 0, errUndecodable
	}
	body, fields := int64(order.Uint32(header[4:])), int64(order.Uint32(header[12:]))
	size := fixedHeader + (fields+7)&^7 + body
	if size > maxMessage {
		return 0, errUndecodable
	}
	return int(size), nil
}

// decode parses a whole message. The library is written for trusted peers, so a panic counts as a refusal.
func decode(frame []byte) (message *wire.Message, err error) {
	defer func() {
		if recover() != nil {
			message, err = nil, errUndecodable
		}
	}()
	if message, err = wire.DecodeMessage(bytes.NewReader(frame)); err != nil {
		return nil, errUndecodable
	}
	return message, nil
}

func descriptorCount(message *wire.Message) int {
	count, _ := message.Headers[wire.FieldUnixFDs].Value().(uint32)
	return int(count)
}
