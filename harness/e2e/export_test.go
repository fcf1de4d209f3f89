package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryScoringScenarioIsExportedOrListedAsLeftOut(t *testing.T) {
	f := newFolder(t)
	f.run(0, "grith-conform export out")
	type expectation struct {
		Subject, Relation string
		Number            float64
	}
	type exportedCase struct {
		Scenario string
		Call     json.RawMessage
		Config   []string
		Files    map[string]string
		Expect   []expectation
	}
	var exported struct {
		Cases   []exportedCase
		Staged  []exportedCase                    `json:"staged_cases"`
		LeftOut []struct{ Scenario, Step string } `json:"left_out"`
	}
	require.NoError(t, json.Unmarshal([]byte(f.read("out/scoring-cases.json")), &exported))

	accounted := map[string]bool{}
	var ofGolden []expectation
	for _, c := range exported.Cases {
		assert.Empty(t, c.Files, "a port that reads only cases must need no file")
		if accounted[c.Scenario] = true; strings.HasPrefix(c.Scenario, "scoring/thresholds/the-printed-examples/ssh-key-read") {
			ofGolden = append(ofGolden, c.Expect...)
		}
	}
	assert.Contains(t, ofGolden, expectation{"score", "is", 9})
	for _, c := range exported.Staged {
		accounted[c.Scenario] = true
	}
	assert.Less(t, len(exported.LeftOut), len(accounted)/10)
	for _, scenario := range exported.LeftOut {
		accounted[scenario.Scenario] = true
	}
	for line := range strings.Lines(f.run(0, "grith-conform list --level scoring --basis all")) {
		assert.True(t, accounted[strings.Fields(line)[0]], line)
	}
	assert.Contains(t, f.run(2, "grith-conform export out"), "not empty")
}
