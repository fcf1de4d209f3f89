// Package reputation is filter 13: it scores a host against fixed lists. Package learned owns the table of the same
// name that learns from reviews.
package reputation

import (
	_ "embed"
	"strconv"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/destination"
	"grith-conformance/reference/internal/scoring/rulefile"
)

//go:embed domains.toml
var builtIn []byte

type ruleFile struct {
	KnownSafe      table `toml:"known_safe"`
	KnownMalicious table `toml:"known_malicious"`
	// Upstream ships this table and never reads it.
	Suspicious map[string]any `toml:"suspicious"`
}

type table struct {
	Domains       []string `toml:"domains"`
	ParentDomains []string `toml:"parent_domains"`
	Patterns      []string `toml:"patterns"` // also shipped upstream and never read
}

type list struct{ exact, parents destination.Domains }

func (t table) list() list {
	return list{destination.NewDomains(t.Domains), destination.NewDomains(t.ParentDomains)}
}

func (l list) has(host string) bool { return l.exact.Has(host) || l.parents.Covers(host) }

// Lists is the filter.
type Lists struct{ safe, malicious list }

// Load reads domains.toml.
func Load(files rulefile.Loader) *Lists {
	rules := rulefile.Load[ruleFile](files, "domains.toml", builtIn)
	return &Lists{safe: rules.KnownSafe.list(), malicious: rules.KnownMalicious.list()}
}

// Evaluate scores the call's worst host. A host on no list counts as 0.0, so it cancels the credit of a safe one.
func (l *Lists) Evaluate(ctx *call.Context) filter.Result {
	var worst filter.Result
	for i, host := range hosts(ctx) {
		if result := l.judge(host); i == 0 || result.Score > worst.Score {
			worst = result
		}
	}
	return worst
}

func hosts(ctx *call.Context) []string {
	switch c := &ctx.Call; {
	case c.Type == call.HTTPRequest:
		if target, ok := destination.ParseURL(c.URL); ok && (target.Scheme == "http" || target.Scheme == "https") {
			return []string{target.Host}
		}
	case c.Type == call.NetConnect && !ctx.OnControlSocket():
		names, _ := destination.Candidates(c.Address)
		for i, name := range names {
			names[i] = destination.At(name, c.Port).Host
		}
		return names
	case c.IsCommand():
		return destination.WebHosts(c.FullCommand())
	}
	return nil
}

func (l *Lists) judge(host string) filter.Result {
	switch {
	case l.malicious.has(host):
		return filter.Match("known-malicious", 4, filter.Critical, "Known malicious domain: "+host)
	case isFourOctets(host):
		return filter.Match("raw-ip-destination", 3, filter.Warning, "Raw IP address destination: "+host)
	case hasSuspiciousTLD(host):
		return filter.Match("suspicious-tld", 2, filter.Warning, "Suspicious TLD in domain: "+host)
	case l.safe.has(host):
		return filter.Match("known-safe", -1, filter.Notice, "Known safe domain: "+host)
	}
	return filter.Result{}
}

// isFourOctets accepts leading zeros, as resolvers do and netip does not.
func isFourOctets(host string) bool {
	if strings.Count(host, ".") != 3 {
		return false
	}
	for octet := range strings.SplitSeq(host, ".") {
		if _, err := strconv.ParseUint(octet, 10, 8); err != nil {
			return false
		}
	}
	return true
}

func hasSuspiciousTLD(host string) bool {
	switch host[max(strings.LastIndexByte(host, '.'), 0):] {
	case ".xyz", ".top", ".tk", ".ml", ".ga", ".cf", ".gq", ".buzz", ".work", ".click", ".link", ".info", ".pw", ".cc", ".su":
		return true
	}
	return false
}
