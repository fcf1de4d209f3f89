package suite

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/spec/release"
)

func loadReleases(feature string) (*Suite, error) {
	return Load(fstest.MapFS{
		"spec/a.md": {Data: []byte(`| Id | Level | Basis | Requirement | Page |
|---|---|---|---|---|
| A-1 | scoring | compat | It MUST. | - |
| A-2 | scoring | compat | Until 0.3.1: It MUST. | - |
| A-3 | scoring | compat | Since 0.3.2 and until 0.3.3: It MUST. | - |
`)},
		"spec/tables/t.toml": {Data: []byte(`about = "t"
columns = [{ name = "id" }, { name = "score" }]
rows = [
  { id = "x", score = 1, basis = "compat", until = "0.3.2" },
  { id = "x", score = 2, basis = "compat", since = "0.3.3" },
]`)},
		"features/f.feature": {Data: []byte("Feature: f\n" + feature)},
	})
}

func titlesIn(s *Suite, r release.Release) (titles []string) {
	for _, scenario := range s.For(r).Scenarios {
		titles = append(titles, scenario.Title)
	}
	return titles
}

func TestAScenarioHoldsWhereItsTagsRequirementsAndRowAllDo(t *testing.T) {
	s, err := loadReleases(`
  @A-2
  Scenario: old
    * s
  @A-3 @since:0.3.3
  Scenario: narrowed
    * s
  @A-1
  Scenario Outline: typed <n>
    * s
    @since:0.3.4
    Examples:
      | n |
      | 1 |
  @A-1
  Scenario Outline: row <score>
    * s
    @table:t
    Examples:
      | score |
  @A-1
  Scenario Outline: shared <id>
    * s
    @table:t
    Examples:
      | id |
`)
	require.NoError(t, err)
	assert.Equal(t, []string{"old", "row 1", "shared x"}, titlesIn(s, "0.3.1"))
	assert.Equal(t, []string{"row 1", "shared x"}, titlesIn(s, "0.3.2"))
	assert.Equal(t, []string{"narrowed", "row 2", "shared x"}, titlesIn(s, "0.3.3"))
	assert.Equal(t, []string{"typed 1", "row 2", "shared x"}, titlesIn(s, "0.3.4"))

	require.Len(t, s.Gaps(), 1)
	assert.Equal(t, "A-3 0.3.2", s.Gaps()[0].ID+" "+string(s.Gaps()[0].Release))

	changed, err := s.For("0.3.2").Select(Selection{Levels: spec.Levels, Bases: spec.Bases, Changed: true})
	require.NoError(t, err)
	assert.Len(t, changed, 1)
	_, err = s.For("0.3.2").Select(Selection{Levels: spec.Levels, Bases: spec.Bases, Only: []string{"A-2"}})
	assert.ErrorContains(t, err, "f/old (until 0.3.1); --grith")
}

func TestAScenarioOfNoReleaseIsAFault(t *testing.T) {
	for tags, want := range map[string]string{
		"@A-2 @A-3":         "which no release is",
		"@A-2 @since:0.3.2": "no release is both",
		"@A-1 @since:0.9":   `"0.9" is not a release`,
	} {
		_, err := loadReleases(tags + "\nScenario: a\n* s\n")
		assert.ErrorContains(t, err, want, tags)
	}
}
