package dns

import (
	"net/netip"
	"os"
	"slices"
	"strings"
)

// Port is where resolvers listen.
const Port = 53

// IsSystemResolver reports whether /etc/resolv.conf names addr. The file is read each time, since a VPN or a new
// network changes it under a running session.
func IsSystemResolver(addr netip.Addr) bool {
	// To the C library a missing file is an empty one.
	text, _ := os.ReadFile("/etc/resolv.conf")
	return slices.Contains(nameservers(string(text)), addr.Unmap().WithZone(""))
}

func nameservers(resolvConf string) []netip.Addr {
	var servers []netip.Addr
	for line := range strings.Lines(resolvConf) {
		if fields := strings.Fields(line); len(fields) >= 2 && fields[0] == "nameserver" {
			if addr, err := netip.ParseAddr(fields[1]); err == nil {
				servers = append(servers, addr.Unmap().WithZone(""))
			}
		}
	}
	if len(servers) == 0 {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}
	}
	return servers
}
