package dbus

import (
	"bytes"
	"encoding/binary"
	"errors"
	"net"
	"slices"
	"strings"
	"sync"

	wire "github.com/godbus/dbus/v5"
)

// Judge decides what a client may send. Its methods may block for a review; later messages wait their turn.
type Judge interface {
	// Owner gives the unique name of the connection that owns a service's name, or "".
	Owner(service string) string
	// AllowCall decides a method call that is not routine.
	AllowCall(Method) bool
	// AllowConnection decides all that remains of a connection whose bytes cannot be decoded.
	AllowConnection() bool
}

type relay struct {
	client, bus stream
	judge       Judge

	// toClient guards writes to the client, greeted and refusals.
	toClient sync.Mutex
	// greeted is set once the bus has sent its first message. Clients expect that to be the reply to Hello, so
	// refusals made earlier wait.
	greeted  bool
	refusals []byte
}

// Relay carries a client's conversation with a bus until either hangs up, and closes both. A refused call never
// reaches the bus, and its caller gets the error AccessDenied.
func Relay(client, bus *net.UnixConn, judge Judge) {
	r := &relay{client: stream{conn: client}, bus: stream{conn: bus}, judge: judge}
	var replies sync.WaitGroup
	replies.Go(func() {
		if errors.Is(r.carryReplies(), errUndecodable) {
			r.bus.forwardRest(client)
		}
		// The client may have left calls behind it that are yet to be read.
		_ = client.CloseWrite()
		r.bus.discard(0, len(r.bus.descriptors))
	})
	if errors.Is(r.carryCalls(), errUndecodable) && judge.AllowConnection() {
		r.client.forwardRest(bus)
	}
	r.client.discard(0, len(r.client.descriptors))
	client.Close()
	bus.Close()
	replies.Wait()
}

func (r *relay) carryCalls() error {
	if err := r.carryHandshake(); err != nil {
		return err
	}
	for {
		frame, err := r.client.frame()
		if err != nil {
			return err
		}
		message, err := decode(frame)
		if err != nil {
			return err
		}
		if message.Type != wire.TypeMethodCall || isRoutine(message, r.judge.Owner) || r.judge.AllowCall(methodOf(message)) {
			err = r.client.forward(r.bus.conn, len(frame), descriptorCount(message))
		} else {
			r.client.discard(len(frame), descriptorCount(message))
			err = r.refuse(message)
		}
		if err != nil {
			return err
		}
	}
}

// carryHandshake passes on the opening NUL and the lines up to BEGIN. It accepts nothing doubtful: were the bus to
// see a BEGIN where the relay does not, messages could pass as lines.
func (r *relay) carryHandshake() error {
	if err := r.client.fill(1); err != nil {
		return err
	}
	if r.client.pending[0] != 0 {
		return errUndecodable
	}
	if err := r.client.forward(r.bus.conn, 1, 0); err != nil {
		return err
	}
	for {
		line, err := r.client.line()
		if err != nil {
			return err
		}
		text := strings.TrimSuffix(string(line), "\r\n")
		if text != "BEGIN" && !isAuthCommand(text) {
			return errUndecodable
		}
		if err := r.client.forward(r.bus.conn, len(line), 0); err != nil || text == "BEGIN" {
			return err
		}
	}
}

func isAuthCommand(line string) bool {
	command, _, _ := strings.Cut(line, " ")
	return slices.Contains([]string{"AUTH", "CANCEL", "DATA", "ERROR", "NEGOTIATE_UNIX_FD"}, command) &&
		!strings.ContainsFunc(line, func(r rune) bool { return r < ' ' || r > '~' })
}

// carryReplies forwards whole messages, so that a refusal never lands inside one.
func (r *relay) carryReplies() error {
	for {
		if err := r.bus.fill(1); err != nil {
			return err
		}
		// No line of the bus's handshake starts with a byte-order mark.
		isMessage := r.bus.pending[0] == 'l' || r.bus.pending[0] == 'B'
		next := r.bus.line
		if isMessage {
			next = r.bus.frame
		}
		unit, err := next()
		if err != nil {
			return err
		}
		// Descriptors may reach the client ahead of their message: it queues them in order.
		r.toClient.Lock()
		err = r.bus.forward(r.client.conn, len(unit), descriptorsPerRead)
		r.greeted = r.greeted || isMessage
		r.flushRefusals()
		r.toClient.Unlock()
		if err != nil {
			return err
		}
	}
}

func (r *relay) refuse(call *wire.Message) error {
	if call.Flags&wire.FlagNoReplyExpected != 0 {
		return nil
	}
	const explanation = "grith denied this method call"
	reply := wire.Message{
		Type:  wire.TypeError,
		Flags: wire.FlagNoReplyExpected,
		Headers: map[wire.HeaderField]wire.Variant{
			wire.FieldErrorName:   wire.MakeVariant(busName + ".Error.AccessDenied"),
			wire.FieldReplySerial: wire.MakeVariant(call.Serial()),
			wire.FieldSender:      wire.MakeVariant(busName),
			wire.FieldSignature:   wire.MakeVariant(wire.SignatureOf(explanation)),
		},
		Body: []any{explanation},
	}
	var encoded bytes.Buffer
	if err := reply.EncodeTo(&encoded, binary.LittleEndian); err != nil {
		return err
	}
	// The library leaves the serial at zero, which clients reject.
	binary.LittleEndian.PutUint32(encoded.Bytes()[8:], call.Serial())

	r.toClient.Lock()
	defer r.toClient.Unlock()
	if r.refusals = append(r.refusals, encoded.Bytes()...); len(r.refusals) > maxAuthLine {
		return errors.New("calls keep coming, and the bus has never been greeted")
	}
	r.flushRefusals()
	return nil
}

// flushRefusals needs toClient held. A client that has gone needs no refusal, so a failed write is ignored.
func (r *relay) flushRefusals() {
	if r.greeted && len(r.refusals) > 0 {
		_, _ = r.client.conn.Write(r.refusals)
		r.refusals = nil
	}
}
