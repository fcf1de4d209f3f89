package peer

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"strings"
)

// ResolvedSocket is where systemd-resolved takes lookups.
const ResolvedSocket = "/run/systemd/resolve/io.systemd.Resolve"

// Resolved stands in for systemd-resolved, as far as the C library's lookups by name need. records is as for Resolver.
// An arrival is the calls of one connection.
func Resolved(records string) (*Peer, error) {
	known, err := parseRecords(records)
	if err != nil {
		return nil, err
	}
	return serveStreams("unix", ResolvedSocket, func(conn net.Conn, add func(string)) {
		defer conn.Close()
		for calls := bufio.NewReader(conn); ; {
			text, err := calls.ReadString(0)
			if text != "" {
				add(text)
			}
			if err != nil {
				return
			}
			var call struct{ Parameters struct{ Name string } }
			_ = json.Unmarshal([]byte(strings.TrimSuffix(text, "\x00")), &call) // what is no call names nothing known
			reply := `{"error":"io.systemd.Resolve.NoSuchResourceRecord"}`
			if addr, found := known[call.Parameters.Name]; found {
				reply = fmt.Sprintf(`{"parameters":{"addresses":[{"family":2,"address":[%s]}],"name":%q,"flags":1}}`,
					strings.ReplaceAll(addr.String(), ".", ","), call.Parameters.Name)
			}
			fmt.Fprint(conn, reply+"\x00")
		}
	})
}
