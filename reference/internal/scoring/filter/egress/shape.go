package egress

import (
	"fmt"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/destination"
)

// shortestSegment is the length below which entropy says nothing.
const shortestSegment = 16

// The signs of a DNS tunnel. No rule file sets them.
const (
	tunnelEntropy         = 4.0
	tunnelLabel           = 32
	tunnelSubdomain       = 50
	tunnelSubdomainOfData = 24
	tunnelDataTypeExtra   = 2.0
)

const dnsPort = 53

// checkShape flags text that looks encoded for the meta-rules, and scores it only if asked to.
func (p *Policy) checkShape(found *findings, text, what string, longest int, scored bool) {
	shape := p.shape(text, what, longest)
	found.shaped = found.shaped || shape.Matched
	if scored {
		found.add(shape)
	}
}

func (p *Policy) shape(text, what string, longest int) filter.Result {
	if len(text) > longest {
		return match("suspicious-length", p.Mode.review,
			fmt.Sprintf("Suspicious %s length (%d chars, threshold %d)", what, len(text), longest))
	}
	if run := longestBase64Run(text); run >= p.Base64MinChunkLen {
		return match("base64-chunking", p.Mode.review,
			fmt.Sprintf("Possible base64-encoded payload in %s (%d char run, threshold %d)", what, run, p.Base64MinChunkLen))
	}
	for segment := range strings.FieldsFuncSeq(text, endsSegment) {
		if len(segment) < shortestSegment {
			continue
		}
		if bits := filter.Entropy(segment); bits >= p.EntropyThreshold {
			return match("high-entropy-segment", p.Mode.review,
				fmt.Sprintf("High-entropy segment in %s (entropy %.2f bits/char, threshold %v)", what, bits, p.EntropyThreshold))
		}
	}
	return filter.Result{}
}

func endsSegment(r rune) bool { return r == '/' || r == '?' || r == '&' || r == '=' || r == ' ' }

func longestBase64Run(text string) int {
	longest, run := 0, 0
	for _, r := range text {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '+' || r == '/' || r == '=' {
			run++
			longest = max(longest, run)
		} else {
			run = 0
		}
	}
	return longest
}

func (p *Policy) checkQuery(found *findings, ctx *call.Context) {
	name := strings.ToLower(strings.TrimRight(strings.TrimSpace(ctx.Call.Domain), "."))
	found.add(p.firstRule(destination.At(name, dnsPort), fromQuery, ctx.ProfileName))

	queryType := strings.ToUpper(ctx.Call.QueryType)
	carriesData := queryType == "TXT" || queryType == "NULL" || queryType == "CNAME" || queryType == "ANY"
	if sign := tunnelSign(name, queryType, carriesData); sign != "" {
		score := p.Mode.review
		if carriesData {
			score += tunnelDataTypeExtra
		}
		found.add(match("dns-tunneling", score, "Possible DNS tunnelling in query: "+sign))
		found.shaped = true
	}
	// A trusted zone's name server is no excuse: a wildcard record lets anyone read the names asked for.
	p.checkShape(found, ctx.Call.Domain, fromQuery, p.SuspiciousArgLength, true)
}

// tunnelSign describes the first sign that name carries data, or is empty.
func tunnelSign(name, queryType string, carriesData bool) string {
	encoded := func(text string, shortest int) bool {
		return len(text) >= shortest && filter.Entropy(text) >= tunnelEntropy
	}
	describe := func(sign, text string) string {
		return fmt.Sprintf("%s (%d chars, entropy %.2f)", sign, len(text), filter.Entropy(text))
	}
	labels := strings.Split(name, ".")
	for _, label := range labels {
		if encoded(label, tunnelLabel) {
			return describe("long high-entropy label", label)
		}
	}
	subdomain := strings.Join(labels[:max(len(labels)-2, 0)], "")
	switch {
	case encoded(subdomain, tunnelSubdomain):
		return describe("high-entropy multi-label subdomain", subdomain)
	case carriesData && encoded(subdomain, tunnelSubdomainOfData):
		return describe(queryType+" query with encoded subdomain", subdomain)
	}
	return ""
}
