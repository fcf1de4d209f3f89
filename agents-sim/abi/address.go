package abi

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"strings"

	"golang.org/x/sys/unix"
)

const maxSocketPath = 107

// Address is a struct sockaddr, as the kernel reads it.
type Address []byte

// ParseAddress reads 127.0.0.1:80, [::1]:80, the path of a Unix socket (it holds a slash), or @name for an abstract one.
func ParseAddress(text string) (Address, error) {
	if abstract := strings.HasPrefix(text, "@"); abstract || strings.Contains(text, "/") {
		if len(text) > maxSocketPath {
			return nil, fmt.Errorf("socket name %q is longer than %d bytes", text, maxSocketPath)
		}
		name := text + "\x00"
		if abstract {
			name = "\x00" + text[1:]
		}
		return append(family(unix.AF_UNIX), name...), nil
	}
	endpoint, err := netip.ParseAddrPort(text)
	if err != nil {
		return nil, fmt.Errorf("%q is not an address such as 127.0.0.1:80, [::1]:80, /run/a.sock or @name", text)
	}
	if ip := endpoint.Addr(); ip.Is4() {
		address := binary.BigEndian.AppendUint16(family(unix.AF_INET), endpoint.Port())
		return append(append(address, ip.AsSlice()...), make([]byte, 8)...), nil
	}
	address := binary.BigEndian.AppendUint16(family(unix.AF_INET6), endpoint.Port())
	address = append(append(address, 0, 0, 0, 0), endpoint.Addr().AsSlice()...)
	return append(address, 0, 0, 0, 0), nil
}

func family(number uint16) Address { return binary.NativeEndian.AppendUint16(nil, number) }

// Family returns AF_INET, AF_INET6 or AF_UNIX.
func (a Address) Family() uintptr { return uintptr(binary.NativeEndian.Uint16(a)) }

// AppendTo writes the address as ParseAddress reads it. It allocates nothing while text has room.
func (a Address) AppendTo(text []byte) []byte {
	switch a.Family() {
	case unix.AF_INET:
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte(a[4:])), binary.BigEndian.Uint16(a[2:])).AppendTo(text)
	case unix.AF_INET6:
		return netip.AddrPortFrom(netip.AddrFrom16([16]byte(a[8:])), binary.BigEndian.Uint16(a[2:])).AppendTo(text)
	}
	for i, char := range a[2:] {
		switch {
		case char != 0:
			text = append(text, char)
		case i == 0:
			text = append(text, '@')
		}
	}
	return text
}
