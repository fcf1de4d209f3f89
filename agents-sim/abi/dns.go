package abi

import (
	"fmt"
	"strings"

	"golang.org/x/net/dns/dnsmessage"
)

// DNSQuery returns the packet that asks for a name's records of a type such as "A" or "TXT".
func DNSQuery(id uint16, name, recordType string) ([]byte, error) {
	kind, known := map[string]dnsmessage.Type{
		"A": 1, "NS": 2, "CNAME": 5, "SOA": 6, "NULL": 10, "PTR": 12, "MX": 15, "TXT": 16, "AAAA": 28, "SRV": 33, "HTTPS": 65, "ANY": 255,
	}[recordType]
	if !known {
		return nil, fmt.Errorf("unknown record type %q", recordType)
	}
	parsed, err := dnsmessage.NewName(strings.TrimSuffix(name, ".") + ".")
	if err != nil {
		return nil, fmt.Errorf("the name %q: %w", name, err)
	}
	query := dnsmessage.Message{
		Header:    dnsmessage.Header{ID: id, RecursionDesired: true},
		Questions: []dnsmessage.Question{{Name: parsed, Type: kind, Class: dnsmessage.ClassINET}},
	}
	return query.Pack()
}
