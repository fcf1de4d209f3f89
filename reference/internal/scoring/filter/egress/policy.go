// Package egress is filter 10, egress-policy: it scores a call by where it is going, the tool that it uses, and
// whether what it carries looks encoded.
package egress

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/destination"
	"grith-conformance/reference/internal/scoring/rulefile"
)

const (
	trustedScore    = -1.0
	unknownDNSScore = 0.5
	rawSocketScore  = 7.0
)

// The kinds of call, as messages name them.
const (
	fromRequest = "http_request"
	fromConnect = "net_connect"
	fromListen  = "net_listen"
	fromQuery   = "dns_query"
	fromCommand = "command"
)

// Policy is the filter.
type Policy struct {
	rules
	trust   destination.Trust
	blocked destination.Domains
}

// Load reads egress.toml. profiles gives a profile's destinations, unless the file lists its own.
func Load(files rulefile.Loader, profiles func() map[string][]string) *Policy {
	r := rulefile.Load[ruleFile](files, "egress.toml", builtIn).Egress
	if len(r.ProfileTrustedDomains) > 0 {
		profiles = func() map[string][]string { return r.ProfileTrustedDomains }
	}
	return &Policy{rules: r, trust: destination.NewTrust(r.TrustedDomains, profiles), blocked: destination.NewDomains(r.BlockedDomains)}
}

// Trust is the hosts that the policy trusts, which egress-rate does not count.
func (p *Policy) Trust() destination.Trust { return p.trust }

// findings keeps the highest-scoring check of one call, the earliest among equals.
type findings struct {
	best   filter.Result
	shaped bool
}

func (f *findings) add(result filter.Result) {
	if result.Outranks(f.best) {
		f.best = result
	}
}

func match(ruleID string, score float64, message string) filter.Result {
	return filter.Match(ruleID, score, filter.SeverityOf(score), message)
}

// Evaluate scores one call.
func (p *Policy) Evaluate(ctx *call.Context) filter.Result {
	var found findings
	switch ctx.Call.Type {
	case call.HTTPRequest:
		p.checkRequest(&found, ctx)
	case call.NetConnect:
		found.add(p.connect(ctx))
	case call.NetListen:
		found.add(p.listen(ctx))
	case call.DNSQuery:
		p.checkQuery(&found, ctx)
	case call.ShellExec, call.ProcessSpawn:
		p.checkCommand(&found, ctx)
	}
	if found.shaped {
		found.best.Metadata = map[string]any{"exfil_shape": true}
	}
	return found.best
}

func (p *Policy) checkRequest(found *findings, ctx *call.Context) {
	url := ctx.Call.URL
	target, hasHost := destination.ParseURL(url)
	if hasHost {
		found.add(p.judge(target, fromRequest, ctx.ProfileName))
	} else if scheme, _, hasScheme := strings.Cut(url, ":"); hasScheme {
		found.add(p.blockedScheme(strings.ToLower(scheme), fromRequest))
	}
	p.checkShape(found, url, "url", p.SuspiciousURLLength, !hasHost || !p.trusts(target.Host, ctx.ProfileName))
}

func (p *Policy) connect(ctx *call.Context) filter.Result {
	address := ctx.Call.Address
	switch {
	case isRawSocket(address):
		return match("raw-socket", rawSocketScore, "Raw socket ("+address+"): can exfiltrate data bypassing IP stack")
	case ctx.OnControlSocket():
		return match("local-ipc-socket", 0, "Local IPC socket (desktop control class): "+address)
	}
	names, shared := destination.Candidates(address)
	var worst filter.Result
	for i, name := range names {
		// A name that no rule matches counts as 0.0 here, so that it cancels the credit of a trusted one.
		result := p.judge(destination.At(name, ctx.Call.Port), fromConnect, ctx.ProfileName)
		if i == 0 || result.Score > worst.Score {
			worst = result
		}
	}
	if shared && worst.Score > 0 {
		worst.Message += " (ambiguous shared-IP DNS attribution; candidates: " + strings.Join(names, ", ") + ")"
	}
	return worst
}

func isRawSocket(address string) bool { return strings.HasPrefix(address, "raw:") }

// trusts reports whether a transfer tool or an encoded payload may go to host without review.
func (p *Policy) trusts(host, profile string) bool {
	return p.trust.Covers(profile, host) || p.AllowPrivateIP && destination.Private(host)
}

// judge applies the destination rules, and then the list of unusual ports.
func (p *Policy) judge(target destination.Destination, from, profile string) filter.Result {
	found := findings{best: p.firstRule(target, from, profile)}
	if slices.Contains(p.UnusualPorts, target.Port) {
		found.add(match("unusual-port", p.Mode.review, "Unusual outbound destination port from "+from+": "+portOf(target)))
	}
	return found.best
}

func (p *Policy) firstRule(target destination.Destination, from, profile string) filter.Result {
	if blocked := p.blockedScheme(target.Scheme, from); blocked.Matched {
		return blocked
	}
	rule := func(id string, score float64, what, subject string) filter.Result {
		return match(id, score, what+" from "+from+": "+subject)
	}
	host, private := target.Host, destination.Private(target.Host)
	switch {
	case p.blocked.Covers(host):
		return rule("blocked-domain", p.Mode.blocked, "Blocked outbound destination", host)
	case slices.Contains(p.BlockedPorts, target.Port):
		return rule("blocked-port", p.Mode.blocked, "Blocked outbound destination port", portOf(target))
	case private && !p.AllowPrivateIP:
		return rule("private-address-egress", p.Mode.review, "Private/local address outbound", host)
	case target.Scheme != "" && slices.Contains(p.ReviewSchemes, word{target.Scheme}):
		return rule("review-scheme", p.Mode.review, "Review outbound scheme", target.Scheme)
	case from != fromQuery && slices.Contains(p.ReviewPorts, target.Port):
		return rule("review-port", p.Mode.review, "Review outbound destination port", portOf(target))
	case p.trust.Global(host):
		return rule("trusted-destination", trustedScore, "Trusted outbound destination", host)
	case p.trust.ByProfile(profile, host):
		return rule("profile-trusted-destination", trustedScore, "Profile-trusted outbound destination", host)
	case private || !p.ReviewUnknownDestinations:
		return filter.Result{}
	}
	score := p.Mode.review
	if from == fromQuery {
		score = unknownDNSScore
	}
	return rule("unknown-destination", score, "Unknown outbound destination", host)
}

func (p *Policy) blockedScheme(scheme, from string) filter.Result {
	if scheme == "" || !slices.Contains(p.BlockedSchemes, word{scheme}) {
		return filter.Result{}
	}
	return match("blocked-scheme", p.Mode.blocked, fmt.Sprintf("Blocked outbound scheme from %s: %s", from, scheme))
}

func portOf(target destination.Destination) string { return strconv.Itoa(int(target.Port)) }
