package dns

import (
	"encoding/binary"
	"io"
	"slices"
)

// A request to nscd is a version, a type and the length of the key that follows. Each has a connection to itself.
const nscdHeader, maxNSCDKey = 12, 1024

// nscdAccountRequests are the types that ask about users, groups, services and netgroups.
var nscdAccountRequests = []uint32{0, 1, 2, 3, 15, 16, 17, 19, 20}

// RelayNSCD carries a request to nscd, unless it is about hosts or asks to share a cache. Those get no answer, upon which the C
// library looks the name up itself, where that is seen.
func RelayNSCD(client, service io.ReadWriter) {
	request := make([]byte, nscdHeader+maxNSCDKey)
	if _, err := io.ReadFull(client, request[:nscdHeader]); err != nil {
		return
	}
	kind, keyLength := binary.NativeEndian.Uint32(request[4:]), binary.NativeEndian.Uint32(request[8:])
	request = request[:nscdHeader+min(keyLength, maxNSCDKey)]
	if _, err := io.ReadFull(client, request[nscdHeader:]); err != nil || keyLength > maxNSCDKey || !slices.Contains(nscdAccountRequests, kind) {
		return
	}
	if _, err := service.Write(request); err == nil {
		_, _ = io.Copy(client, service) // the client notices a reply that is cut short
	}
}
