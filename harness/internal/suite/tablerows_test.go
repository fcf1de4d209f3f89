package suite

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const hosts = `about = "Hosts."
columns = [{ name = "host" }, { name = "score" }, { name = "kinds" }]
rows = [
  { host = "a", score = 1.0, kinds = ["x", "y"], basis = "documented" },
  { host = "b", score = 1.0, kinds = ["z"], basis = "documented" },
  { host = "c", score = -2, basis = "compat" },
  { host = "d", basis = "documented", tried_by = "A-1" },
]
`

func loadWithHosts(feature string) (*Suite, error) {
	return Load(fstest.MapFS{
		"spec/a.md":              {Data: []byte(requirements)},
		"spec/tables/hosts.toml": {Data: []byte(hosts)},
		"features/y.feature":     {Data: []byte("Feature: f\n" + feature)},
	})
}

func TestExamplesComeFromTheRowsOfATable(t *testing.T) {
	for outline, want := range map[string]struct{ steps, untried []string }{
		"@A-1\nScenario: s\n* <host> <score>\n@table:hosts\nExamples:\n| host | score |":  {[]string{"a 1.0", "b 1.0"}, []string{"6"}},
		"@A-3\nScenario: s\n* <host> <score>\n@table:hosts\nExamples:\n| host | score |":  {[]string{"c -2"}, []string{"4", "5", "7"}},
		"@A-1\nScenario: s\n* <score>\n@table:hosts\nExamples:\n| score |":                {[]string{"1.0"}, []string{"6"}},
		"@A-1\nScenario: s\n* <kinds>\n@table:hosts @where:kinds=y\nExamples:\n| kinds |": {[]string{"x, y"}, []string{"5", "6"}},
	} {
		s, err := loadWithHosts(outline)
		require.NoError(t, err, outline)
		var steps, untried []string
		for _, scenario := range s.Scenarios {
			steps = append(steps, scenario.Steps[0].Text)
		}
		for _, row := range s.UntriedRows() {
			untried = append(untried, row.Source[len("spec/tables/hosts.toml:"):])
		}
		assert.Equal(t, want.steps, steps, outline)
		assert.Equal(t, want.untried, untried, outline)
	}
}

func TestFaultyExamplesFromATableAreRefused(t *testing.T) {
	for examples, cause := range map[string]string{
		"@table:ports\nExamples:\n| host |":                "features/y.feature:6: @table:ports: the spec has no such table",
		"@table:hosts\nExamples:\n| port |":                `no column "port"`,
		"@table:hosts @where:port=1\nExamples:\n| host |":  `no column "port"`,
		"@table:hosts\nExamples:\n| host |\n| e |":         "no rows of their own",
		"@table:hosts @where:host=zz\nExamples:\n| host |": "no row of the table hosts fits",
	} {
		_, err := loadWithHosts("@A-1\nScenario: s\n* <host>\n" + examples)
		assert.ErrorContains(t, err, cause)
	}
}
