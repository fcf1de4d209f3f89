package dns

import (
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/net/dns/dnsmessage"
)

const (
	// minLifetime outlasts short TTLs, because programs keep an address for longer than they are told to.
	minLifetime = 10 * time.Minute
	// maxAddresses and maxNames bound the memory that a tool can make the supervisor spend.
	maxAddresses = 1 << 16
	maxNames     = 64
)

// Names remembers which queries were answered with which addresses. The zero value is ready, and it is safe for
// concurrent use.
type Names struct {
	mu      sync.Mutex // guards expires
	expires map[netip.Addr]map[string]time.Time
}

// Of lists, sorted, the names that currently stand for addr. An address shared by too many has none.
func (n *Names) Of(addr netip.Addr, now time.Time) []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	var names []string
	for name, expiry := range n.expires[addr.Unmap().WithZone("")] {
		if now.Before(expiry) {
			names = append(names, name)
		}
	}
	if len(names) >= maxNames {
		return nil
	}
	slices.Sort(names)
	return names
}

// learn credits the response's addresses to the name that was asked for, not to the aliases on the way: that is
// the name that the tool chose and the user knows.
func (n *Names) learn(query Query, response []byte, now time.Time) {
	var parser dnsmessage.Parser
	if _, err := parser.Start(response); err != nil {
		return
	}
	if question, err := parser.Question(); err != nil || nameOf(question.Name) != query.Name || parser.SkipAllQuestions() != nil {
		return
	}
	for {
		answer, err := parser.Answer()
		if err != nil {
			return
		}
		expiry := now.Add(max(minLifetime, time.Duration(answer.Header.TTL)*time.Second))
		switch record := answer.Body.(type) {
		case *dnsmessage.AResource:
			n.add(netip.AddrFrom4(record.A), query.Name, now, expiry)
		case *dnsmessage.AAAAResource:
			n.add(netip.AddrFrom16(record.AAAA).Unmap(), query.Name, now, expiry)
		}
	}
}

func (n *Names) add(addr netip.Addr, name string, now, expiry time.Time) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.expires == nil || len(n.expires) >= maxAddresses {
		n.expires = map[netip.Addr]map[string]time.Time{}
	}
	current := map[string]time.Time{name: expiry}
	for other, until := range n.expires[addr] {
		if other != name && now.Before(until) && len(current) < maxNames {
			current[other] = until
		}
	}
	n.expires[addr] = current
}
