package agree

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	conformance "grith-conformance"
)

func TestEachFilterThatDecidesACallHasItsTablesNamed(t *testing.T) {
	files, err := ReadBuiltIn(conformance.Files)
	require.NoError(t, err)
	cases, filters := casesOf(files), map[string]bool{}
	for _, c := range cases {
		for name := range c.Reference.Filters {
			filters[name] = true
		}
	}
	assert.GreaterOrEqual(t, len(cases), 3000)
	assert.Contains(t, filters, "egress-policy")
	for name := range filters {
		assert.Contains(t, guide(conformance.Files, name), "in spec/tables: ", name)
	}
}
