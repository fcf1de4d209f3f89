package egress

import (
	"slices"
	"strconv"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/destination"
	"grith-conformance/spec/tables"
)

const dnsPort = 53

var (
	dataTypes   = tables.Column("dns-data-types", "type")
	tunnelSigns = tables.Rows[struct {
		Sign          string `toml:"sign"`
		Part          string `toml:"part"`
		Shortest      int    `toml:"shortest"`
		DataTypesOnly bool   `toml:"data_types_only"`
	}]("dns-tunnel-signs")
)

func (p *Policy) checkQuery(found *findings, ctx *call.Context) {
	name := strings.ToLower(strings.TrimRight(strings.TrimSpace(ctx.Call.Domain), "."))
	found.add(p.judge(destination.At(name, dnsPort), fromQuery, ctx.ProfileName))
	if tunnel := p.tunnel(name, strings.ToUpper(ctx.Call.QueryType)); tunnel.Matched {
		found.add(tunnel)
		found.shaped = true
	}
	// A trusted zone's name server is no excuse: a wildcard record lets anyone read the names asked for.
	p.checkShape(found, ctx.Call.Domain, fromQuery, p.SuspiciousArgLength, true)
}

// tunnel reports the first sign that name carries data.
func (p *Policy) tunnel(name, queryType string) filter.Result {
	carriesData := slices.Contains(dataTypes(), queryType)
	labels := strings.Split(name, ".")
	for _, sign := range tunnelSigns() {
		parts := labels
		if sign.Part == "subdomain" {
			parts = []string{strings.Join(labels[:max(len(labels)-2, 0)], "")}
		}
		encoded := slices.IndexFunc(parts, func(part string) bool {
			return len(part) >= sign.Shortest && filter.Entropy(part) >= limit("tunnel_entropy")
		})
		if encoded < 0 || sign.DataTypesOnly && !carriesData {
			continue
		}
		rule, part := p.rule("dns-tunneling"), parts[encoded]
		if carriesData {
			rule = rule.Scoring(rule.Score + limit("tunnel_data_extra"))
		}
		return rule.Result("sign", filter.Fill(sign.Sign, "type", queryType), "length", strconv.Itoa(len(part)), "entropy", shownEntropy(part))
	}
	return filter.Result{}
}
