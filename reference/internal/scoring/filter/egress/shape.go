package egress

import (
	"fmt"
	"strconv"
	"strings"

	"grith-conformance/reference/internal/scoring/filter"
)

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
		return p.rule("suspicious-length").Result("what", what, "length", strconv.Itoa(len(text)), "limit", strconv.Itoa(longest))
	}
	if run := longestBase64Run(text); run >= p.Base64MinChunkLen {
		return p.rule("base64-chunking").Result("what", what, "length", strconv.Itoa(run), "limit", strconv.Itoa(p.Base64MinChunkLen))
	}
	shortest := int(limit("shortest_segment"))
	for segment := range strings.FieldsFuncSeq(text, endsSegment) {
		if len(segment) >= shortest && filter.Entropy(segment) >= p.EntropyThreshold {
			return p.rule("high-entropy-segment").Result("what", what, "entropy", shownEntropy(segment), "limit", fmt.Sprint(p.EntropyThreshold))
		}
	}
	return filter.Result{}
}

func shownEntropy(text string) string { return fmt.Sprintf("%.2f", filter.Entropy(text)) }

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
