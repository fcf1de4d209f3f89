package spec

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const header = "| Id | Level | Basis | Requirement | Page |\n|---|---|---|---|---|\n"

func checkSentence(t *testing.T, sentence string) error {
	files := fstest.MapFS{
		"spec/a.md":          {Data: []byte("## The `hash`, in 2 steps\n" + header + "| A-1 | scoring | compat | " + sentence + " | - |\n")},
		"spec/tables/t.toml": {Data: []byte("about = 'T.'\ncolumns = [{ name = 'a' }]\nrows = [{ a = 1, basis = 'compat' }]")},
		"docs/b.md":          {},
	}
	var s Spec
	require.NoError(t, s.Load(files, "spec"))
	return s.CheckReferences(files)
}

func TestARequirementMayNotRestOnWhatTheSpecLacks(t *testing.T) {
	for sentence, cause := range map[string]string{
		"It MUST score as in the page's table.":     `speaks of "page's table"`,
		"The 15 built-in rules MUST hold.":          `speaks of "built-in rules"`,
		"It MUST give its fixed message.":           `speaks of "fixed message"`,
		"It MUST cover upstream's list.":            `speaks of "upstream's list"`,
		"It MUST follow [`u`](tables/u.toml).":      "which the spec does not hold",
		"It MUST follow [the guide](../docs/b.md).": "which the spec does not hold",
		"It MUST follow [the hash](#the-hash).":     "no such heading",
	} {
		assert.ErrorContains(t, checkSentence(t, sentence), cause, sentence)
	}
	for _, sentence := range []string{
		"It MUST give the fixed message of [`t`](tables/t.toml).",
		"It MUST follow [the hash](a.md#the-hash-in-2-steps).",
		"`list` MUST print a list, and `[a](b)` as it is.",
	} {
		assert.NoError(t, checkSentence(t, sentence), sentence)
	}
}

func TestRequirementsUnderAnUnknownHeaderAreRefused(t *testing.T) {
	err := new(Spec).parse("a.md", "| ID | Level | Basis | Text | Page |\n|---|\n| A-1 | daemon | compat | It MUST. | - |\n")
	assert.ErrorContains(t, err, "a.md:3: A-1 would be passed over")
}

func TestABadTableIsNamed(t *testing.T) {
	const head = "about = 'T.'\ncolumns = [{ name = 'a' }]\n"
	for rows, cause := range map[string]string{
		"rows = [\n{ a = 1 }]":                   `t.toml:4: basis: "" is not one of`,
		"rows = [\n{ b = 1, basis = 'compat' }]": `t.toml:4: "b" is not among`,
		"rows = [\n'a']":                         "t.toml:4: a row is written",
		"rows = [\n{ a = 'x }]":                  "t.toml:4: ",
		"":                                       "needs about, columns and rows",
	} {
		_, err := parseTable("t.toml", []byte(head+rows))
		assert.ErrorContains(t, err, cause)
	}
}
