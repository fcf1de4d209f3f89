package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWritingTheKnownFailuresLosesNoEntry(t *testing.T) {
	f := newFolder(t)
	f.write("own/mixed.feature", mixedFeature)
	const list, both = "# Ours.\nmixed/fails-* # ticket 7\nmixed/passes # ticket 8\n", " --known-failing k --write-known-failing k"
	f.write("k", list)
	f.run(1, "grith-conform run --impl /bin/false --features own"+both)
	assert.Equal(t, list, f.read("k"), "after a broken build")
	f.run(0, runMixed+"--only 'mixed/fails-*'"+both)
	assert.Equal(t, list, f.read("k"), "after a part of the suite")
	f.run(1, runMixed+both)
	assert.Equal(t, "# Ours.\nmixed/fails-* # ticket 7\n", f.read("k"))

	f.write("notes", "some other file\n")
	f.run(2, runMixed+"--write-known-failing notes")
	assert.Equal(t, "some other file\n", f.read("notes"))
}

func TestManyFailuresAreSummedUpWithTheCommonCauseFirst(t *testing.T) {
	f := newFolder(t)
	f.write("own/a.feature", `Feature: a
  @SCORE-2
  Scenario: Alone
    Then the file "x" exists
  @SCORE-1
  Scenario Outline: Alike
    When I test `+"`read /tmp/<n>`"+`
    Then the filter "absent" fires
    Examples:
      | n |
`+"|1|\n|2|\n|3|\n|4|\n|5|\n|6|\n|7|\n")
	output := f.run(1, runMixed)
	assert.Equal(t, 5, strings.Count(output, "FAIL "))
	assert.Regexp(t, `(?s)3 more are not shown.* 7  the filter absent is wrong: got did not run\n +SCORE-1 \(7 of 7\).* 1  no such file.*SCORE-2 \(1 of 1\)`, output)
	assert.Equal(t, 8, strings.Count(f.run(1, runMixed+"--verbose"), "FAIL "))
}

func TestAnImplementationThatDoesNotWorkIsToldWhy(t *testing.T) {
	f := newFolder(t)
	f.write("json", "#!/bin/sh\necho '{\"score\":0}'\n")
	output := f.run(1, "grith-conform run --level scoring --impl ./json")
	assert.Regexp(t, `(?s)Expected lines of this form.*\|   Score: .*It printed:\s+\| \{"score":0\}`, output)
	assert.NotContains(t, output, "1000")

	f.write("launch", "#!/bin/sh\nexec "+bin+"/grith-ref \"$@\"\n")
	for _, command := range []string{"run --level scoring", "golden check"} {
		assert.Contains(t, f.run(1, "grith-conform "+command+" --impl ./launch"), "Add --expose "+bin)
	}
	f.write("calls", keyRead)
	assert.Contains(t, f.run(2, "grith-conform diff --base grith --head ./launch --calls calls"), "Add --expose "+bin)
	assert.Contains(t, f.run(1, "grith-conform run --level scoring --impl /bin/sh --impl-arg launch"), "absolute path of launch")
}

func TestFilesBesideAFeatureAreFoundByTheirRelativeNames(t *testing.T) {
	f := newFolder(t)
	f.write("rules/paths.toml", asWindowsSaves(customerRule))
	f.write("own/team/incident.jsonl", readDocument(t, "fixtures/traces/exfiltration-walkthrough.jsonl"))
	f.write("own/team/a.feature", `Feature: a
  Scenario: Rules
    Given the rule file "../../rules/paths.toml"
    When I test the call `+customerRead+`
    Then the score is 5.0
  Scenario: Trace
    When the trace "incident.jsonl" is replayed unsupervised
    Then every secret leaks
`)
	assert.Equal(t, "2 passed, 0 failed, 0 skipped", lastLine(f.run(0, runMixed)))
	assert.Contains(t, f.run(1, "rm -r rules; grith-conform lint --features own"), "own/team/a.feature:2")
}
