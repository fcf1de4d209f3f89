package intercept

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"slices"

	"golang.org/x/sys/unix"
)

// senderBuffers returns where a receiving call will put each sender's address.
// It must be asked before the call, which overwrites the sizes.
func (e *Event) senderBuffers() ([]header, error) {
	if e.Number != unix.SYS_RECVFROM {
		raw := make([]byte, e.messageCount()*e.headerSize())
		err := e.Read(e.args[1], raw)
		return e.headers(raw), err
	}
	var size [4]byte
	err := e.Read(e.args[5], size[:])
	return []header{{name: Span{e.args[4], int(int32(binary.NativeEndian.Uint32(size[:])))}}}, err
}

// decodeReceive never fails the call: receiving is observed, not judged.
func decodeReceive(c *trapped) Op {
	defer func() {
		c.claim = claim{}
		if c.Number != unix.SYS_RECVFROM { // a message may bring descriptors
			c.claim = claim{changes: descriptors, lingers: true}
		}
	}()
	if buffers, _ := c.senderBuffers(); !slices.ContainsFunc(buffers, header.named) {
		return nil
	}
	socket := c.socket()
	c.settled = nil
	if socket.internet() && socket.Type == unix.SOCK_DGRAM {
		return Receive{socket}
	}
	return nil
}

// rewriteSenders returns what to do once a receiving call has run.
func (c *trapped) rewriteSenders(rewrite func(netip.AddrPort) netip.AddrPort) func(result int64) {
	buffers, _ := c.senderBuffers()
	return func(result int64) {
		if result < 0 {
			return
		}
		if c.vectored() {
			buffers = buffers[:min(int(result), len(buffers))]
		}
		for _, buffer := range buffers {
			// A buffer that the kernel could not fill either has failed the call.
			_ = c.rewriteSender(buffer.name, rewrite)
		}
	}
}

func (c *trapped) rewriteSender(buffer Span, rewrite func(netip.AddrPort) netip.AddrPort) error {
	raw := make([]byte, max(0, min(buffer.Len, unix.SizeofSockaddrInet6)))
	if err := c.Read(buffer.Addr, raw); err != nil {
		return err
	}
	actual := parseAddress(raw)
	if !actual.IP.IsValid() {
		return errors.ErrUnsupported
	}
	shown := rewrite(actual.IP)
	binary.BigEndian.PutUint16(raw[2:], shown.Port())
	if actual.Family == unix.AF_INET {
		copy(raw[4:8], shown.Addr().Unmap().AsSlice())
		return c.Write(buffer.Addr, raw[:8])
	}
	*(*[16]byte)(raw[8:]) = shown.Addr().As16()
	return c.Write(buffer.Addr, raw[:24])
}
