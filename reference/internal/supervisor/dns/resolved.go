package dns

import (
	"bufio"
	"encoding/json"
	"io"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/sys/unix"
)

// systemd-resolved speaks Varlink: each call and each reply is a JSON object that ends in a NUL.
const (
	resolvedInterface = "io.systemd.Resolve."
	// The limits are far above any name, and any set of records.
	maxCall, maxReply = 16 << 10, 1 << 20
	// refusal is what the service itself says when a server answers REFUSED.
	refusal = `{"error":"io.systemd.Resolve.DNSError","parameters":{"rcode":5}}` + "\x00"
)

// resolvedCall has only what the judged methods take. The service is sent this, and not the client's own text, so the
// two cannot read a repeated or misspelt key differently.
type resolvedCall struct {
	Method     string `json:"method"`
	Parameters struct {
		Name    string   `json:"name,omitempty"`
		Address []uint16 `json:"address,omitempty"`
		Family  int      `json:"family,omitempty"`
		Class   uint16   `json:"class,omitempty"`
		Type    uint16   `json:"type,omitempty"`
		Link    int      `json:"ifindex,omitempty"`
		Flags   uint64   `json:"flags,omitempty"`
	} `json:"parameters"`
}

// RelayResolved carries a client's lookups to systemd-resolved until either hangs up. It refuses those that allow does,
// and any other method. It records answers in names, unless that is nil.
func RelayResolved(client, service io.ReadWriter, names *Names, allow func(Query) bool) {
	calls, replies := bufio.NewReaderSize(client, maxCall), bufio.NewScanner(service)
	replies.Buffer(nil, maxReply)
	replies.Split(splitAfterNUL)
	for {
		text, err := calls.ReadSlice(0)
		if err != nil {
			return
		}
		reply := []byte(refusal)
		if call, query, ok := parseResolvedCall(text[:len(text)-1]); ok && allow(query) {
			if _, err := service.Write(append(call, 0)); err != nil || !replies.Scan() {
				return
			}
			if reply = replies.Bytes(); names != nil {
				names.learnResolved(query, reply[:len(reply)-1], time.Now())
			}
		}
		if _, err := client.Write(reply); err != nil {
			return
		}
	}
}

func splitAfterNUL(data []byte, _ bool) (int, []byte, error) {
	if end := slices.Index(data, 0); end >= 0 {
		return end + 1, data[:end+1], nil
	}
	return 0, nil, nil
}

// parseResolvedCall returns the call to pass on, and the query that the service will send for it.
func parseResolvedCall(text []byte) (canonical []byte, query Query, ok bool) {
	var call resolvedCall
	if json.Unmarshal(text, &call) != nil {
		return nil, Query{}, false
	}
	name, kind := call.Parameters.Name, dnsmessage.TypeA
	switch call.Method {
	case resolvedInterface + "ResolveHostname":
		if call.Parameters.Family == unix.AF_INET6 {
			kind = dnsmessage.TypeAAAA
		}
	case resolvedInterface + "ResolveRecord":
		kind = dnsmessage.Type(call.Parameters.Type)
	case resolvedInterface + "ResolveAddress":
		name, kind = reverseName(addressFrom(call.Parameters.Address)), dnsmessage.TypePTR
	default:
		return nil, Query{}, false
	}
	// The service reads a backslash as an escape, by which a dot would not end a label.
	parsed, err := dnsmessage.NewName(name)
	if err != nil || name == "" || strings.Contains(name, `\`) {
		return nil, Query{}, false
	}
	canonical, err = json.Marshal(call)
	return canonical, Query{Name: nameOf(parsed), Type: typeName(kind)}, err == nil
}

// addressFrom takes an address as Varlink has it, which is a list of its bytes.
func addressFrom(numbers []uint16) net.IP {
	ip := make(net.IP, len(numbers))
	for i, number := range numbers {
		ip[i] = byte(number)
	}
	return ip
}

// reverseName is the name under which an address's own is looked up, or "".
func reverseName(ip net.IP) string {
	var name string
	switch len(ip) {
	case net.IPv4len:
		for _, b := range slices.Backward(ip) {
			name += strconv.Itoa(int(b)) + "."
		}
		name += "in-addr.arpa"
	case net.IPv6len:
		for _, b := range slices.Backward(ip) {
			name += strconv.FormatUint(uint64(b&0xf), 16) + "." + strconv.FormatUint(uint64(b>>4), 16) + "."
		}
		name += "ip6.arpa"
	}
	return name
}

// learnResolved credits a reply's addresses to the name that was asked for. The service gives no TTL.
func (n *Names) learnResolved(query Query, text []byte, now time.Time) {
	var reply struct {
		Parameters struct {
			Addresses []struct {
				Address []uint16 `json:"address"`
			} `json:"addresses"`
		} `json:"parameters"`
	}
	if json.Unmarshal(text, &reply) != nil {
		return
	}
	for _, found := range reply.Parameters.Addresses {
		if addr, ok := netip.AddrFromSlice(addressFrom(found.Address)); ok {
			n.add(addr.Unmap(), query.Name, now, now.Add(minLifetime))
		}
	}
}
