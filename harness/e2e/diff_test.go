package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	customerRule = `[[rules]]
id = "customer-data"
pattern = "~/work/customer-data/*"
operations = ["read"]
score = 5.0
severity = "critical"
message = "Customer data"

[[rules]]
id = "never-met"
pattern = "/nowhere/*"
operations = ["read"]
score = 1
severity = "notice"
message = "Unused"
`
	customerRead = `{"type":"FileRead","path":"/home/u/work/customer-data/a.csv"}`
	diffRules    = "grith-conform diff --base grith --head-filters filters --calls calls "
)

func diffFolder(t *testing.T, calls string) folder {
	f := newFolder(t)
	f.write("filters/paths.toml", asWindowsSaves(customerRule))
	f.write("calls", calls)
	return f
}

func TestTwoRunsOfOneBinaryNeverDiffer(t *testing.T) {
	output := newFolder(t).run(0, "grith-conform diff --base grith --head grith --generate 500")
	assert.Regexp(t, `^\d{4,} calls: 0 decisions flipped, 0 other scores changed$`, lastLine(output))
}

func TestFlipsComeFirstWithNewlyAllowedOnTop(t *testing.T) {
	f := diffFolder(t, asWindowsSaves(customerRead+"\n\n"+`{"type":"FileRead","path":"/home/u/projects/api/terraform.tfstate"}`+"\n"+keyRead+"\n"))
	output := f.run(1, diffRules)
	assert.Regexp(t, `(?s)^Newly allowed: 1\n  path-match \(1\).*tfstate.*calls:3.*Denied, now queued: 1.*DENY 9.0 -> QUEUE 4.0.*Allowed, now queued: 1.*path-match: never-met\n`, output)
	assert.NotContains(t, output, "path-match: customer-data")
	assert.Contains(t, f.run(1, diffRules+"--format markdown"), "### Newly allowed: 1\n\n```\n")
}

func TestASessionKeyCoversTheStatefulFilters(t *testing.T) {
	post := `"type":"HttpRequest","method":"POST","url":"https://example.com/"}` + "\n"
	f := diffFolder(t, `{"session":1,"type":"FileRead","path":"/home/u/projects/api/.env"}`+"\n"+`{"session":1,`+post+"{"+post)
	f.write("no-taint", fmt.Sprintf("#!/bin/sh\nprintf '[proxy.filters.taint]\\nenabled=false\\n' > ~/c.toml\nexec %s/grith-ref --config ~/c.toml \"$@\"\n", bin))
	var report struct {
		Changes []struct{ Origin, Cause string }
	}
	require.NoError(t, json.Unmarshal([]byte(f.run(1, "grith-conform diff --base grith --head ./no-taint --calls calls --format json --expose "+bin)), &report))
	assert.Contains(t, report.Changes, struct{ Origin, Cause string }{"calls:2", "taint"})
	assert.NotContains(t, fmt.Sprint(report.Changes), "calls:3")
}

func TestWithNoDaemonDiffSaysWhatWentUntested(t *testing.T) {
	f := diffFolder(t, customerRead)
	f.write("port", fmt.Sprintf("#!/bin/sh\n[ \"$1\" = proxy ] && exec %s/grith-ref \"$@\"\n", bin))
	output := f.run(1, diffRules+"--head ./port --expose "+bin)
	assert.Contains(t, output, "ALLOW 0.0 -> QUEUE 5.0")
	assert.Contains(t, output, "the head side has no daemon")
}

func TestBadInputIsAnErrorAndNeverNoChange(t *testing.T) {
	f := diffFolder(t, keyRead)
	for content, cause := range map[string]string{
		"[[rules]]\nid = \n": "filters/paths.toml:2: ",
		"[[rule]]\n":         "the root key rules is missing",
		strings.Replace(customerRule, "score", "x", 1):                         "entry 1 of [[rules]] has no score",
		strings.Replace(customerRule, `["read"]`, `["read"]`+"\nscoer = 1", 1): "objects to a rule file",
	} {
		f.write("filters/paths.toml", content)
		assert.Contains(t, f.run(2, diffRules), cause)
	}
	f.write("filters/paths.toml", customerRule)
	for content, cause := range map[string]string{
		keyRead + "\nnot json\n":           "calls:2: not a JSON object",
		keyRead + "\n" + `{"type":"Nope"}`: "calls:2: both sides refuse the call",
		strings.Repeat(" ", 2<<20):         "calls:1: the line is longer than the limit",
	} {
		f.write("calls", content)
		assert.Contains(t, f.run(2, diffRules), cause)
	}
}

func TestAnAuditExportIsACorpus(t *testing.T) {
	f := diffFolder(t, "")
	f.write("own/a.feature", "Feature: a\n  Scenario: b\n    Given a secret in \"~/.ssh/id_rsa\"\n    And the daemon is running\n")
	f.run(0, `echo 'grith exec -- sh -c "cat ~/.ssh/id_rsa" >/dev/null 2>&1; grith audit export' | `+runMixed+`--shell 2>/dev/null | sed -n '/^\[/,$p' > calls`)
	f.write("cut", `[{"tool_call_type":"ProcessSpawn","arguments_summary":"{\"command\":\"cur..."},`+
		`{"tool_call_type":"FileRead","arguments_summary":"{\"path\":\"/[REDACTED]\"}"},{"tool_call_type":"FileRead(/a)","arguments_summary":"{}"}]`)
	output := f.run(1, diffRules+"--calls cut")
	assert.Regexp(t, `DENY 9.0 -> QUEUE 4.0 .*id_rsa.*\n.*calls, row \d`, output)
	assert.Contains(t, output, "2 audit rows were too cut or redacted")
}

func TestGeneratedDisagreementsAreShrunkIntoScenariosThatRun(t *testing.T) {
	f := diffFolder(t, `{"type":"FileRead","path":"/home/u/work/customer-data/a/b/c/d.csv","note":"x"}`)
	output := f.run(1, diffRules+"--generate 100 --format json")
	assert.Equal(t, output, f.run(1, diffRules+"--generate 100 --format json"), "the same seed gives the same report")
	var report struct{ Feature string }
	require.NoError(t, json.Unmarshal([]byte(output), &report))
	assert.Contains(t, report.Feature, "/home/u/work/customer-data/")
	assert.NotContains(t, report.Feature, "a/b/c")
	assert.NotContains(t, report.Feature, "note")
	f.write("own/generated.feature", report.Feature)
	assert.Regexp(t, `^[1-9]\d* passed, 0 failed`, lastLine(f.run(0, runMixed)))
}
