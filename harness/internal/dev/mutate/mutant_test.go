package mutate

import (
	"go/token"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const checkout = "../../../.."

func TestEveryNamedMutantStillApplies(t *testing.T) {
	for kind, least := range map[Kind]int{Faults: 50, Variants: 3} {
		mutants, err := Named(checkout, kind)
		assert.NoError(t, err)
		assert.GreaterOrEqual(t, len(mutants), least)
	}
}

func TestRuleMutantsAreTOMLAndDiffer(t *testing.T) {
	const source = "about = 'x'\nrows = [\n  { id = 'r', score = 10.0, basis = 'compat' },\n  { port = 21, band = 'b', why = 'w' },\n]\n"
	table := ruleTable{path: "t.toml", source: source, names: uniqueNames{}}
	require.NoError(t, table.scan())
	var names []string
	for _, mutant := range table.mutants {
		names = append(names, mutant.Name)
		assert.NotEqual(t, source, mutant.Files["t.toml"])
		assert.NoError(t, toml.Unmarshal([]byte(mutant.Files["t.toml"]), new(map[string]any)), mutant.Name)
	}
	assert.Equal(t, []string{
		"t.toml: without r", "t.toml: r with another score", "t.toml: without 21 b",
	}, names)
}

func TestGeneratedMutantsLeaveErrorPlumbingAlone(t *testing.T) {
	source := goSource{path: "p.go", positions: token.NewFileSet(), names: uniqueNames{},
		text: "package p\nfunc f() { if err != nil { g(1) }; if a < 2 { g() } }"}
	require.NoError(t, source.scan())
	var names []string
	for _, mutant := range source.mutants {
		names = append(names, mutant.Name)
	}
	assert.Equal(t, []string{"p.go f: `a < 2` negated", "p.go f: `a < 2` with <=", "p.go f: `2` plus 1", "p.go f: `g()` dropped"}, names)
}
