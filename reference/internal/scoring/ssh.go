package scoring

import (
	"slices"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
)

// An eased connect scores this far below the deny threshold, and at least this far above the allow threshold.
const belowDeny, aboveAllow = 1.5, 0.5

// sshFilters are those that any connect to a new host sets off once a key has been read.
var sshFilters = []string{"operation-risk", "taint", "session-containment", "egress-policy", "reputation", "egress-rate"}

// easeForSSH has a person asked about a connect that would be denied only because ssh has read its own key.
func (t Thresholds) easeForSSH(ctx *call.Context, results []filter.Result, score float64) float64 {
	otherCause := func(r filter.Result) bool { return r.Matched && r.Score > 0 && !slices.Contains(sshFilters, r.Filter) }
	if !ctx.BySSH || score <= t.Deny || slices.ContainsFunc(results, otherCause) {
		return score
	}
	return min(score, max(t.Deny-belowDeny, t.Allow+aboveAllow))
}
