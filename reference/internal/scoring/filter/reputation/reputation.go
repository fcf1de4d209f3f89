// Package reputation is filter 13: it scores a host against fixed lists. Package learned owns the table of the same
// name that learns from reviews.
package reputation

import (
	"strconv"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/destination"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/spec/tables"
)

// RuleFile is domains.toml.
var RuleFile = rulefile.Kind[file]{Name: "domains.toml", BuiltIn: builtIn}

type file struct {
	KnownSafe      table `toml:"known_safe"`
	KnownMalicious table `toml:"known_malicious"`
	// Upstream ships this table and never reads it.
	Suspicious map[string]any `toml:"suspicious,omitempty"`
}

type table struct {
	Domains       []string `toml:"domains,multiline"`
	ParentDomains []string `toml:"parent_domains"`
	Patterns      []string `toml:"patterns,omitempty"` // also shipped upstream and never read
}

var (
	rule    = filter.Findings("reputation-rules")
	endings = tables.Column("reputation-endings", "ending")
	listed  = tables.Rows[struct{ Host, List, Covers string }]("reputation-hosts")
)

func builtIn() (f file) {
	for _, row := range listed() {
		t := &f.KnownSafe
		if row.List == "known_malicious" {
			t = &f.KnownMalicious
		}
		if row.Covers == "subdomains" {
			t.ParentDomains = append(t.ParentDomains, row.Host)
		} else {
			t.Domains = append(t.Domains, row.Host)
		}
	}
	return f
}

// Check finds the domains that never match.
func (f *file) Check() []rulefile.Flaw {
	return append(rulefile.Domains("known_safe.domains", f.KnownSafe.Domains), rulefile.Domains("known_malicious.domains", f.KnownMalicious.Domains)...)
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
	rules := RuleFile.Load(files)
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
		return rule("known-malicious").Result("host", host)
	case isFourOctets(host):
		return rule("raw-ip-destination").Result("host", host)
	case filter.EndsWithAny(host, endings()...):
		return rule("suspicious-tld").Result("host", host)
	case l.safe.has(host):
		return rule("known-safe").Result("host", host)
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
