// Package egress is filter 10, egress-policy: it scores a call by where it is going, the tool that it uses, and
// whether what it carries looks encoded.
package egress

import (
	"slices"
	"strconv"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/destination"
	"grith-conformance/reference/internal/scoring/rulefile"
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
	bands   mode
	trust   destination.Trust
	blocked destination.Domains
}

// Load reads egress.toml. profiles gives a profile's destinations, unless the file lists its own.
func Load(files rulefile.Loader, profiles func() map[string][]string) *Policy {
	r := RuleFile.Load(files).Egress
	for _, words := range []*[]string{&r.BlockedSchemes, &r.ReviewSchemes, &r.BlockedCommandTokens, &r.ReviewCommandTokens} {
		*words = filter.Tidy(*words)
	}
	if len(r.ProfileTrustedDomains) > 0 {
		profiles = func() map[string][]string { return r.ProfileTrustedDomains }
	}
	return &Policy{
		rules:   r,
		bands:   modes()[slices.IndexFunc(modes(), func(m mode) bool { return m.Name == r.Mode })],
		trust:   destination.NewTrust(r.TrustedDomains, profiles),
		blocked: destination.NewDomains(r.BlockedDomains),
	}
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

// rule returns a row of the table of rules, by its id and variant, with the score that it has in this mode.
func (p *Policy) rule(key string) filter.Finding {
	r := ruleFor(key)
	switch r.Band {
	case "blocked":
		return r.Scoring(p.bands.Blocked)
	case "review":
		return r.Scoring(p.bands.Review)
	}
	return r.Scoring(r.Score)
}

func (p *Policy) report(key string, target destination.Destination, from string) filter.Result {
	return p.rule(key).Result("from", from, "scheme", target.Scheme, "host", target.Host, "port", strconv.Itoa(int(target.Port)))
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
	} else if scheme, _, hasScheme := strings.Cut(url, ":"); hasScheme && slices.Contains(p.BlockedSchemes, strings.ToLower(scheme)) {
		found.add(p.report("blocked-scheme", destination.Destination{Scheme: strings.ToLower(scheme)}, fromRequest))
	}
	p.checkShape(found, url, "url", p.SuspiciousURLLength, !hasHost || !p.trusts(target.Host, ctx.ProfileName))
}

func (p *Policy) connect(ctx *call.Context) filter.Result {
	address := ctx.Call.Address
	switch {
	case isRawSocket(address):
		return p.rule("raw-socket").Result("address", address)
	case ctx.OnControlSocket():
		return p.rule("local-ipc-socket").Result("address", address)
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
	var found findings
	if key := p.firstRule(target, from, profile); key != "" {
		found.add(p.report(key, target, from))
	}
	if from != fromQuery && slices.Contains(p.UnusualPorts, target.Port) {
		found.add(p.report("unusual-port", target, from))
	}
	return found.best
}

// firstRule names the first destination rule that holds, if one does.
func (p *Policy) firstRule(target destination.Destination, from, profile string) string {
	host, private := target.Host, destination.Private(target.Host)
	switch {
	case slices.Contains(p.BlockedSchemes, target.Scheme):
		return "blocked-scheme"
	case p.blocked.Covers(host):
		return "blocked-domain"
	case slices.Contains(p.BlockedPorts, target.Port):
		return "blocked-port"
	case private && !p.AllowPrivateIP:
		return "private-address-egress"
	case slices.Contains(p.ReviewSchemes, target.Scheme):
		return "review-scheme"
	case from != fromQuery && slices.Contains(p.ReviewPorts, target.Port):
		return "review-port"
	case p.trust.Global(host):
		return "trusted-destination"
	case p.trust.ByProfile(profile, host):
		return "profile-trusted-destination"
	case private || !p.ReviewUnknownDestinations:
		return ""
	case from == fromQuery:
		return "unknown-destination query"
	}
	return "unknown-destination"
}
