package peer

import (
	"fmt"
	"net/netip"
	"strings"

	"golang.org/x/net/dns/dnsmessage"
)

// Resolver starts a DNS server. records is a list such as "a.test=192.0.2.10, b.test=192.0.2.11". An arrival is
// the name asked for, or the datagram itself if that is no query.
func Resolver(address, records string) (*Peer, error) {
	known, err := parseRecords(records)
	if err != nil {
		return nil, err
	}
	return serveDatagrams(address, func(datagram []byte) (string, []byte) {
		var message dnsmessage.Message
		if message.Unpack(datagram) != nil || len(message.Questions) == 0 {
			return string(datagram), nil
		}
		question := message.Questions[0]
		name := strings.ToLower(strings.TrimSuffix(question.Name.String(), "."))
		message.Response, message.RecursionAvailable, message.Additionals = true, true, nil
		if addr, found := known[name]; !found {
			message.RCode = dnsmessage.RCodeNameError
		} else if question.Type == dnsmessage.TypeA {
			message.Answers = []dnsmessage.Resource{{
				Header: dnsmessage.ResourceHeader{Name: question.Name, Class: dnsmessage.ClassINET, TTL: 300},
				Body:   &dnsmessage.AResource{A: addr.As4()},
			}}
		}
		// What unpacked also packs; if not, no reply is the right one.
		reply, _ := message.Pack()
		return name, reply
	})
}

func parseRecords(records string) (map[string]netip.Addr, error) {
	known := map[string]netip.Addr{}
	for record := range strings.SplitSeq(records, ",") {
		name, value, _ := strings.Cut(strings.TrimSpace(record), "=")
		addr, err := netip.ParseAddr(value)
		if err != nil || !addr.Is4() {
			return nil, fmt.Errorf("the record %q is not of the form name=192.0.2.10", record)
		}
		known[name] = addr
	}
	return known, nil
}
