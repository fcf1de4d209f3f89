package delegation

import (
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// reachesLoopback reports whether program is an OpenSSH client that args point at this machine.
func reachesLoopback(program string, args []string) bool {
	client, isClient := find(sshClients(), program)
	if !isClient {
		return false
	}
	var hosts []string
	operands := 0
	for i := 0; i < len(args); i++ {
		word := args[i]
		if !strings.HasPrefix(word, "-") {
			// After its destination ssh takes a command; scp takes any number of local and remote files.
			if operands++; program != "scp" && operands > 1 {
				break
			}
			hosts = append(hosts, hostOf(word, program == "scp"))
			continue
		}
		at := strings.IndexAny(word, client.Valued)
		if at < 0 {
			continue
		}
		value := word[at+1:]
		if value == "" && i+1 < len(args) {
			i++
			value = args[i]
		}
		if setting := strings.Fields(strings.Replace(value, "=", " ", 1)); word[at] == 'o' &&
			len(setting) == 2 && strings.EqualFold(setting[0], "HostName") {
			hosts = append(hosts, setting[1])
		}
	}
	return slices.ContainsFunc(hosts, isLoopbackHost)
}

// hostOf takes the host from [user@]host[:path] or a URI. To scp a word with no colon is a local file.
func hostOf(operand string, needsColon bool) string {
	if uri, err := url.Parse(operand); err == nil && uri.Host != "" {
		return uri.Hostname()
	}
	beforePath, _, hasColon := strings.Cut(operand, ":")
	if needsColon && !hasColon {
		return ""
	}
	host := operand[strings.LastIndex(beforePath, "@")+1:]
	if bracketed, ok := strings.CutPrefix(host, "["); ok {
		host, _, _ = strings.Cut(bracketed, "]")
	} else if _, err := netip.ParseAddr(host); err != nil {
		host, _, _ = strings.Cut(host, ":")
	}
	return host
}

func isLoopbackHost(host string) bool {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	if host == "localhost" || host == "ip6-localhost" || strings.HasSuffix(host, ".localhost") {
		return true
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.Unmap().IsLoopback() || addr.IsUnspecified()
	}
	// inet_aton also reads 127.1, 0x7f.0.0.1 and 2130706433.
	var numbers []uint64
	for part := range strings.SplitSeq(host, ".") {
		number, err := strconv.ParseUint(part, 0, 32)
		if err != nil {
			return false
		}
		numbers = append(numbers, number)
	}
	if len(numbers) == 1 {
		return numbers[0]>>24 == 127 || numbers[0] == 0
	}
	return numbers[0] == 127
}
