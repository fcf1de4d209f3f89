package verdict

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const printed = `log line
  Score:       4.5
  Decision:    QUEUE (Medium)
  Reason:      Score 4.5 in escalation zone

  Filter Breakdown:
    . path-match             0.0
    + reputation            -1.0  [notice]  Known: a.b
`

func TestTheReportAndTheAPIGiveTheSameVerdict(t *testing.T) {
	want := Verdict{Queue, "Medium", 4.5, "Score 4.5 in escalation zone", []Filter{{Name: "path-match"}, {"reputation", true, -1, "", "notice", "Known: a.b"}}}
	fromReport, err := ParseReport(printed)
	require.NoError(t, err)
	assert.Equal(t, want, fromReport)
	fromAPI, err := ParseEvaluation([]byte(`{"composite_score":4.5,"action":"queue:Medium","decision_reason":"Score 4.5 in escalation zone",
		"filter_results":[{"filter_name":"path-match"},{"filter_name":"reputation","matched":true,"score":-1,"severity":"Notice","message":"Known: a.b"}]}`))
	require.NoError(t, err)
	assert.Equal(t, want, fromAPI)
}

func FuzzAVerdictHasADecision(f *testing.F) {
	f.Add(printed)
	f.Add(`{"composite_score":0,"action":"queue:"}`)
	f.Add(`{}`)
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := ParseReport(text); err == nil {
			assert.Contains(t, []string{Allow, Queue, Deny}, v.Decision)
		}
		if v, err := ParseEvaluation([]byte(text)); err == nil {
			assert.Contains(t, []string{Allow, Queue, Deny}, v.Decision)
		}
	})
}
