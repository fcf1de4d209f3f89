package suite

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	conformance "grith-conformance"
	"grith-conformance/harness/internal/suite/spec"
)

const requirements = `| Id | Level | Basis | Requirement | Page |
|---|---|---|---|---|
| A-1 | scoring | documented | It MUST. | p |
| A-10 | daemon | documented | It MUST. | p |
| A-3 | scoring | compat | It MAY. | - |
`

func load(feature string) (*Suite, error) {
	return Load(fstest.MapFS{"spec/a.md": {Data: []byte(requirements)}, "features/x/y.feature": {Data: []byte("Feature: f\n" + feature)}})
}

func ids(scenarios []Scenario) (ids []string) {
	for _, scenario := range scenarios {
		ids = append(ids, scenario.ID)
	}
	return ids
}

func TestAnExampleKeepsItsIDWhenRowsAreAdded(t *testing.T) {
	const outline = "@A-1\nScenario Outline: A user's <n>\n* step <n>\nExamples:\n| n |\n"
	before, err := load(outline + "| Two words |\n")
	require.NoError(t, err)
	after, err := load(outline + "| new |\n| Two words |\n")
	require.NoError(t, err)
	assert.Regexp(t, "^x/y/a-users-n/two-words-[0-9a-f]{6}$", before.Scenarios[0].ID)
	assert.Equal(t, before.Scenarios[0].ID, after.Scenarios[1].ID)
	assert.NotEqual(t, before.Digest, after.Digest)
}

func TestSelection(t *testing.T) {
	s, err := load("@A-1\nScenario: a\n* s\n@A-1 @A-10 @slow\nScenario: ab\n* s\n@A-10\nScenario: c\n* s\n@A-3\nScenario: d\n* s\n")
	require.NoError(t, err)
	pick := func(selection Selection) []string {
		selection.Levels, selection.Bases = spec.Levels, []spec.Basis{spec.Documented}
		scenarios, _ := s.Select(selection)
		return ids(scenarios)
	}
	assert.Equal(t, spec.Daemon, s.Scenarios[1].Level)
	assert.Equal(t, []string{"x/y/a"}, pick(Selection{Only: []string{"x/y/a"}}))
	assert.Equal(t, []string{"x/y/a", "x/y/ab"}, pick(Selection{Only: []string{"A-1"}}))
	assert.Equal(t, []string{"x/y/a", "x/y/c"}, pick(Selection{Only: []string{"x/"}, Quick: true}))
	assert.Equal(t, []string{"x/y/ab"}, pick(Selection{Shard: 2, Shards: 2}))
	assert.Empty(t, pick(Selection{Only: []string{"x", "*/d"}}), "one pattern that picks nothing spoils the selection")
}

func TestOneTitleUnderTwoRulesGetsTheRuleInItsID(t *testing.T) {
	s, err := load("Rule: Keys\n@A-1\nScenario: a\n* s\n@A-1\nScenario: b\n* s\nRule: Tokens\n@A-1\nScenario: a\n* s\n")
	require.NoError(t, err)
	assert.Equal(t, []string{"x/y/keys/a", "x/y/b", "x/y/tokens/a"}, ids(s.Scenarios))
}

func TestFaultyScenariosAreRefused(t *testing.T) {
	for feature, cause := range map[string]string{
		"@A-1 @A-3\nScenario: a\n* s\n":                                   "one basis",
		"@A-1\nScenario: a\n":                                             "no step",
		"@A-1\nScenario: a\n* s\n@A-1\nScenario: A!\n* s\n":               "the same as at features/x/y.feature:3",
		"@A-1\nScenario Outline: a\n* s <x>\n":                            "y.feature:3: the outline has no Examples",
		"@A-1\nScenario Outline: a\n* s <x>\nExamples:\n":                 "y.feature:5: the Examples have no row",
		"@A-1\nScenario Outline: a\n* s <x>\nExamples:\n|x|\n":            "y.feature:5: the Examples have no row",
		"@A-1\nScenario Outline: a\n* s\nExamples:\n|\n|\n":               "y.feature:6: the row has no cell",
		"@A-1\nScenario: a\n* s:\n|\n":                                    "y.feature:5: the row has no cell",
		"@A-1\nScenario Outline: a\n* s <File>\nExamples:\n|file|\n|a|\n": "y.feature:4: <File> names no column of the Examples at line 5, which has: file",
		"@A-1\nScenario: a\n* s:\n```\n<y>\n```\nExamples:\n|x|\n|a|\n":   "y.feature:4: <y> names no column",
		"@A-1\nScenario Outline: a\n* s <x>\nExamples:\n|x|x|\n|a|b|\n":   "y.feature:6: two columns have one name",
		"@A-1\nScenario: a\ngiven this\nThen s\n":                         `y.feature:3: "given this" is read as a description`,
		"scenario: a\nThen s\n@A-1\nScenario: b\n* s\n":                   `y.feature:1: "scenario: a" is read as a description`,
		"Senario: a\nThen s\n":                                            "y.feature:1: the feature has no scenario",
		"@A-1 @deadline:soon\nScenario: a\n* s\n":                         "@deadline:soon",
		"@A-1\nScenario: a\n* s\nprose in the wrong place\n":              "features/x/y.feature: ",
	} {
		_, err := load(feature)
		assert.ErrorContains(t, err, cause)
	}
}

// godog reads each scenario as Gherkin writes it, so nothing may be lost on the way.
func TestAScenarioThatIsWrittenOutReadsBackTheSame(t *testing.T) {
	builtIn, _ := Load(conformance.Files)
	require.NotEmpty(t, builtIn.Scenarios)
	french, err := parseFeature("f", "f", "# language: fr\nFonctionnalité: f\nScénario: s\nSoit a:\n```\n  \"\"\"\n\n```\nAlors b:\n| \\| | \\n |\n", nil)
	require.NoError(t, err)
	assert.Equal(t, "Then", french[0].Steps[1].Keyword)
	for _, scenario := range append(builtIn.Scenarios, french[0].Scenario) {
		again, err := parseFeature("f", "f", "Feature: f\n"+scenario.Gherkin(), nil)
		require.NoError(t, err)
		assert.Equal(t, scenario.Steps, again[0].Steps, scenario.ID)
	}
}
