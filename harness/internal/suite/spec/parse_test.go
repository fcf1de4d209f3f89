package spec

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const table = "| Id | Level | Basis | Requirement | Page |\n|---|---|---|---|---|\n| A-1 | daemon | compat | It MUST print `a \\| b`. | x/y, z |\n"

func TestARowBecomesARequirement(t *testing.T) {
	var s Spec
	require.NoError(t, s.parse("a.md", table+"\n```\n"+table+"```\n"))
	assert.Equal(t, []Requirement{{ID: "A-1", Level: Daemon, Basis: Compat, Text: "It MUST print `a | b`.", Pages: []string{"x/y", "z"}, Source: "a.md:3"}}, s.Requirements)
}

func TestABadRowIsNamed(t *testing.T) {
	for row, cause := range map[string]string{
		"| A-1 | daemon | compat | It MAY. | - |":     "already defined at a.md:3",
		"| a2 | daemon | compat | It MAY. | - |":      "not an id",
		"| A-2 | kernel | compat | It MAY. | - |":     `"kernel" is not one of`,
		"| A-2 | daemon | compat | It does. | - |":    "none of MUST",
		"| A-2 | daemon | documented | It MAY. | - |": "names no page",
		"| A-2 | daemon | compat | It | MAY. | - |":   "6 cells",
	} {
		err := new(Spec).parse("a.md", table+row)
		assert.ErrorContains(t, err, "a.md:4: ")
		assert.ErrorContains(t, err, cause)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(table)
	f.Fuzz(func(t *testing.T, text string) {
		var s Spec
		_ = s.parse("a.md", text)
		for _, requirement := range s.Requirements {
			assert.True(t, IsID(requirement.ID))
		}
	})
}
