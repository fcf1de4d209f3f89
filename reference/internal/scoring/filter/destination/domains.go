package destination

import (
	"strings"
	"sync"
)

// Domains is a list of domains.
type Domains map[string]struct{}

// NewDomains reads a list as people write it: in any case, padded, or with a leading "." or "*.".
func NewDomains(entries []string) Domains {
	domains := make(Domains, len(entries))
	for _, entry := range entries {
		entry = strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(entry), "*."), ".")
		if entry != "" {
			domains[normalHost(entry)] = struct{}{}
		}
	}
	return domains
}

// Has reports whether host itself is listed.
func (d Domains) Has(host string) bool {
	_, listed := d[host]
	return listed
}

// Covers reports whether host or a domain above it is listed.
func (d Domains) Covers(host string) bool {
	// No listed domain is longer than a DNS name, so a huge host costs no more than its tail.
	const longestTail = 256
	if len(host) > longestTail {
		_, host, _ = strings.Cut(host[len(host)-longestTail:], ".")
	}
	for more := true; more; _, host, more = strings.Cut(host, ".") {
		if d.Has(host) {
			return true
		}
	}
	return false
}

// Trust is the hosts that every session may reach, and those that each profile adds.
type Trust struct {
	global   Domains
	profiles func() map[string]Domains
}

// NewTrust builds the trust of a global list and of each profile's destinations. Profile names ignore case. profiles
// is called at most once, and not before a call names a profile.
func NewTrust(global []string, profiles func() map[string][]string) Trust {
	return Trust{global: NewDomains(global), profiles: sync.OnceValue(func() map[string]Domains {
		byName := map[string]Domains{}
		for name, entries := range profiles() {
			byName[strings.ToLower(name)] = NewDomains(entries)
		}
		return byName
	})}
}

// Global reports whether every session trusts host.
func (t Trust) Global(host string) bool { return isHost(host) && t.global.Covers(host) }

// ByProfile reports whether the profile declares host.
func (t Trust) ByProfile(profile, host string) bool {
	return profile != "" && isHost(host) && t.profiles()[strings.ToLower(profile)].Covers(host)
}

// Covers reports whether a session under the profile trusts host, for either reason.
func (t Trust) Covers(profile, host string) bool { return t.Global(host) || t.ByProfile(profile, host) }

// isHost keeps a socket named like "unix:/run/x.github.com" from borrowing the trust of its suffix.
func isHost(address string) bool { return !strings.HasPrefix(address, "unix:") }
