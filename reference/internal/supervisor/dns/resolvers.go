package dns

import (
	"net/netip"
	"os"
	"strings"
)

// Port is where resolvers listen.
const Port = 53

// SystemResolver reports whether /etc/resolv.conf names addr, and returns it as written there, with its zone. The
// file is read each time, since a VPN or a new network changes it under a running session.
func SystemResolver(addr netip.Addr) (netip.Addr, bool) {
	// To the C library a missing file is an empty one.
	text, _ := os.ReadFile("/etc/resolv.conf")
	for _, server := range nameservers(string(text)) {
		if server.WithZone("") == addr {
			return server, true
		}
	}
	return addr, false
}

func nameservers(resolvConf string) []netip.Addr {
	var servers []netip.Addr
	for line := range strings.Lines(resolvConf) {
		if fields := strings.Fields(line); len(fields) >= 2 && fields[0] == "nameserver" {
			if addr, err := netip.ParseAddr(fields[1]); err == nil {
				servers = append(servers, addr.Unmap())
			}
		}
	}
	if len(servers) == 0 {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}
	}
	return servers
}
