package e2e

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/harness/internal/bench"
)

// The two measurements that compile Go's library into an empty cache are left to `make bench`.
func TestBenchMeasuresTheReference(t *testing.T) {
	f := newFolder(t)
	output := f.run(0, "grith-conform bench --impl grith --quick --only open,grep,grep-outside,spawn,callers,race,score,sessions,endurance --json speed.json")
	assert.Regexp(t, `implementation / handover +[\d.]+ × +(met|missed): at most 1.25 ×`, output)
	var report bench.Report
	require.NoError(t, json.Unmarshal([]byte(f.read("speed.json")), &report))
	assert.Equal(t, bench.FormatVersion, report.Version)
	require.Len(t, report.Results, 9)
	for _, result := range report.Results {
		assert.NotEmpty(t, result.Goals, result.Name)
		for _, figure := range result.Figures {
			assert.Positive(t, figure.Value, "%s: %s", result.Name, figure.Name)
		}
	}
}

func TestBenchGivesNoFigureForWorkThatWasNotDone(t *testing.T) {
	f := newFolder(t)
	reference := "exec " + bin + `/grith-ref "$@"`
	f.write("idle", "#!/bin/sh\n[ $1 = exec ] && exit 0\n"+reference)
	f.write("blind", "#!/bin/sh\n[ $1 = exec ] && shift 2 && exec \"$@\"\n"+reference)
	assert.Contains(t, f.run(2, "grith-conform bench --impl ./idle --quick --only open --expose "+bin), "did not finish its work")
	assert.Contains(t, f.run(2, "grith-conform bench --impl ./blind --quick --only score --expose "+bin), "the daemon scored 0 calls")
	assert.Contains(t, f.run(2, "grith-conform bench --impl grith --only opne"), `no measurement is called "opne"; there are open, `)
}
