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

func TestFlipsComeFirstWithNewlyAllowedOnTop(t *testing.T) {
	f := diffFolder(t, asWindowsSaves(customerRead+"\n\n"+`{"type":"FileRead","path":"/home/u/projects/api/terraform.tfstate"}`+"\n"+keyRead+"\n"))
	output := f.run(1, diffRules)
	assert.Regexp(t, `(?s)^Newly allowed: 1\n  path-match \(1\).*tfstate.*calls:3.*Denied, now queued: 1.*DENY 9.0 -> QUEUE 4.0.*Allowed, now queued: 1.*path-match: never-met\n`, output)
	assert.NotContains(t, output, "path-match: customer-data")
}

func TestFailOnChoosesWhichChangesFail(t *testing.T) {
	tfstate, lowered := `{"type":"FileRead","path":"/home/u/projects/api/terraform.tfstate"}`, `{"type":"FileRead","path":"/nowhere/a"}`
	f := diffFolder(t, "")
	for _, c := range []struct {
		call, failOn string
		code         int
	}{{lowered, "score", 1}, {lowered, "decision", 0}, {customerRead, "decision", 1}, {customerRead, "newly-allowed", 0}, {tfstate, "newly-allowed", 1}} {
		f.write("calls", c.call)
		f.run(c.code, diffRules+"--jobs 1 --fail-on "+c.failOn)
	}
	f.run(2, diffRules+"--fail-on never")
}

func TestMarkdownHasOneReadableLineForEachDistinctCall(t *testing.T) {
	row := `{"tool_call_type":"FileRead(/home/u/.ssh/id_rsa)","arguments_summary":"{\"pid\":%d}"}` + "\n"
	f := diffFolder(t, fmt.Sprintf(row+row, 4101, 4102)+`{"type":"FileRead","path":"/home/u/work/customer-data/`+"`"+`<b>\n# x"}`)
	output := f.run(1, diffRules+"--format markdown")
	assert.Contains(t, output, "\n- `read ~/.ssh/id_rsa` (2 times): DENY 9.0 → QUEUE 4.0; `ssh-private-key` no longer fires\n")
	assert.Contains(t, output, "\n- `` read ~/work/customer-data/`<b>\\n# x ``: ")
	assert.NotRegexp(t, `410\d|"type"`, output)
}

func TestEachSideHasItsOwnArguments(t *testing.T) {
	f := diffFolder(t, keyRead)
	f.write("lax.toml", "[proxy]\nauto_deny_threshold = 9.5\n")
	output := f.run(1, "grith-conform diff --base grith --calls calls --expose lax.toml --head-arg --config --head-arg $PWD/lax.toml")
	assert.Contains(t, output, "DENY 9.0 -> QUEUE")
}

func TestGeneratedCallsReachTheSpecsTablesWhateverTheCorpus(t *testing.T) {
	f := diffFolder(t, keyRead)
	f.write("none/domains.toml", "[known_safe]\ndomains = []\n")
	assert.Contains(t, f.run(1, "grith-conform diff --base grith --head-filters none --calls calls --generate 200"), "reputation (")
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
		"[[rule]]\n":         `did you mean "rules"?`,
		strings.Replace(customerRule, "score", "x", 1):           `filters/paths.toml:1: rules: the key "score" is missing`,
		strings.Replace(customerRule, `["read"]`, `["raed"]`, 1): `filters/paths.toml:4: operations: "raed" is unknown; did you mean "read"?`,
	} {
		f.write("filters/paths.toml", content)
		assert.Contains(t, f.run(2, diffRules), cause)
	}
	f.write("filters/paths.toml", customerRule)
	f.write("before/paths.toml", strings.Replace(customerRule, "critical", "critcal", 1))
	assert.Contains(t, f.run(0, diffRules+"--base-filters before"), "which the head mends")
	f.run(2, "grith-conform diff --base grith --base-filters before")
	for content, cause := range map[string]string{
		keyRead + "\nnot json\n":           "calls:2: not a JSON object",
		keyRead + "\n" + `{"type":"Nope"}`: "calls:2: both sides refuse the call",
		keyRead + "\n\"caf\xe9\"":          "calls:2: the text is not UTF-8",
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
	assert.Regexp(t, `cut, row 1: its command is cut.*\n.*cut, row 2: a part of it is redacted`, f.run(1, diffRules+"--calls cut --list-unusable"))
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
