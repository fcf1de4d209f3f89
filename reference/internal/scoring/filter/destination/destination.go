// Package destination owns how the network filters read where a call is going: URLs, the URLs inside a command line,
// private addresses, and lists of domains.
package destination

import (
	"encoding/json"
	"iter"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"grith-conformance/spec/tables"
)

type privateRange struct {
	Range netip.Prefix `toml:"range"`
}

var (
	privateRanges = tables.Rows[privateRange]("private-addresses")
	defaultPorts  = tables.Rows[struct {
		Scheme string `toml:"scheme"`
		Port   uint16 `toml:"port"`
	}]("url-default-ports")
)

// Destination is where a call is going. Scheme and Host are in lower case.
type Destination struct {
	Scheme string // empty for a bare address
	Host   string
	Port   uint16 // 0 when unknown
}

// At is the destination of a bare address.
func At(address string, port uint16) Destination {
	return Destination{Host: normalHost(address), Port: port}
}

// ParseURL reads the destination of a URL, and reports false when it has no scheme or no host. It is more lenient
// than net/url, since a URL that some client would accept must not escape scoring by being malformed.
func ParseURL(url string) (Destination, bool) {
	scheme, authority, _ := strings.Cut(url, "://")
	if end := strings.IndexAny(authority, `/?#\`); end >= 0 {
		if authority[end] == '\\' {
			// Clients disagree on whether a backslash ends the host. Keeping it gives a host that no list trusts.
			end++
		}
		authority = authority[:end]
	}
	host, port := splitPort(authority[strings.LastIndexByte(authority, '@')+1:])
	parsed := Destination{Scheme: strings.ToLower(scheme), Host: normalHost(host), Port: port}
	if port == 0 {
		parsed.Port = defaultPort(parsed.Scheme)
	}
	return parsed, parsed.Scheme != "" && parsed.Host != ""
}

// normalHost drops the root's dot, which would otherwise slip a name past every list.
func normalHost(host string) string { return strings.TrimSuffix(strings.ToLower(host), ".") }

func splitPort(authority string) (host string, port uint16) {
	host = authority
	if colon := strings.LastIndexByte(authority, ':'); colon >= 0 {
		if number, err := strconv.ParseUint(authority[colon+1:], 10, 16); err == nil {
			host, port = authority[:colon], uint16(number)
		}
	}
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		host = host[1 : len(host)-1]
	}
	return host, port
}

func defaultPort(scheme string) uint16 {
	for _, row := range defaultPorts() {
		if row.Scheme == scheme {
			return row.Port
		}
	}
	return 0
}

// URLs yields the destination of every URL in a command line. A URL ends at white space or a quote.
func URLs(line string) iter.Seq[Destination] {
	return func(yield func(Destination) bool) {
		for word := range strings.FieldsFuncSeq(line, endsURL) {
			if parsed, ok := firstURL(word); ok && !yield(parsed) {
				return
			}
		}
	}
}

// WebHosts lists the host of every http or https URL in a command line, even of one inside another URL.
func WebHosts(line string) []string {
	var hosts []string
	before, after, found := strings.Cut(line, "://")
	for ; found; before, after, found = strings.Cut(after, "://") {
		scheme := strings.ToLower(before[max(len(before)-len("https"), 0):])
		authority := after
		if end := strings.IndexFunc(after, func(r rune) bool { return r == '/' || endsURL(r) }); end >= 0 {
			authority = after[:end]
		}
		if target, ok := ParseURL("http://" + authority); ok && (scheme == "https" || strings.HasSuffix(scheme, "http")) {
			hosts = append(hosts, target.Host)
		}
	}
	return hosts
}

func endsURL(r rune) bool { return r == ' ' || r == '"' || r == '\'' || '\t' <= r && r <= '\r' }

func firstURL(word string) (Destination, bool) {
	for from := 0; ; {
		mark := strings.Index(word[from:], "://")
		if mark < 0 {
			return Destination{}, false
		}
		mark += from
		start := mark
		for i := mark - 1; i >= from && isSchemeByte(word[i]); i-- {
			if isLetter(word[i]) {
				start = i
			}
		}
		if start < mark {
			return ParseURL(word[start:])
		}
		from = mark + len("://")
	}
}

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isSchemeByte(b byte) bool { return isLetter(b) || isDigit(b) || b == '+' || b == '.' || b == '-' }

// Candidates lists the names that a connect may stand for. When several names resolved to one address, the
// supervisor sends them as a JSON array, and shared is true; any other address is its own only candidate.
func Candidates(address string) (names []string, shared bool) {
	if strings.HasPrefix(address, "[") && json.Unmarshal([]byte(address), &names) == nil && len(names) > 0 {
		return names, true
	}
	return []string{address}, false
}

// IP parses a host that is an IP address.
func IP(host string) (netip.Addr, bool) {
	// Most hosts are names, for which ParseAddr would allocate an error.
	if host == "" || !isDigit(host[0]) && !strings.Contains(host, ":") {
		return netip.Addr{}, false
	}
	address, err := netip.ParseAddr(host)
	return address, err == nil
}

// Private reports whether a host is this machine, on a private or link-local network, or in a range reserved for
// documentation.
func Private(host string) bool {
	address, ok := IP(host)
	if !ok {
		return host == "localhost"
	}
	return slices.ContainsFunc(privateRanges(), func(row privateRange) bool { return row.Range.Contains(address.WithZone("")) })
}

// IsName reports whether text is shaped like a public host name: two or more labels, the last all letters.
func IsName(text string) bool {
	const longestName = 253
	last := text[strings.LastIndexByte(text, '.')+1:]
	if len(text) > longestName || last == text || len(last) < 2 || !all(last, isLetter) {
		return false
	}
	for label := range strings.SplitSeq(text, ".") {
		if label == "" || !all(label, func(b byte) bool { return isLetter(b) || isDigit(b) || b == '-' }) {
			return false
		}
	}
	return true
}

func all(text string, holds func(byte) bool) bool {
	for i := range len(text) {
		if !holds(text[i]) {
			return false
		}
	}
	return true
}
