package jsonmatch

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func decode(t *testing.T, text string) Value {
	var value Value
	require.NoError(t, json.Unmarshal([]byte(text), &value))
	return value
}

func TestEachPatternAcceptsOneValueAndRefusesAnother(t *testing.T) {
	for _, c := range [][3]string{
		{`{"a":1}`, `{"a":1,"b":2}`, `{"b":1}`},
		{`{"a":null}`, `{"a":null}`, `{}`},
		{`[1,2]`, `[1,2]`, `[2,1]`},
		{`[]`, `[]`, `[1]`},
		{`[2,"..."]`, `[1,2]`, `[1]`},
		{`0.3`, `0.30000000000000004`, `0.31`},
		{`true`, `true`, `{}`},
		{`"1"`, `"1"`, `1`},
		{`{"a":"@any"}`, `{"a":null}`, `{}`},
		{`{"a":"@absent"}`, `{}`, `{"a":[]}`},
		{`{"a":"@null or absent"}`, `{}`, `{"a":0}`},
		{`"@number"`, `1`, `"1"`},
		{`"@uuid"`, `"11111111-1111-4111-8111-111111111111"`, `"1"`},
		{`"@time"`, `"2026-01-02T03:04:05Z"`, `"today"`},
		{`"@contains b c"`, `"ab cd"`, `"bc"`},
		{`"@matches ^$"`, `""`, `5`},
		{`"@length 2"`, `"éé"`, `[1]`},
		{`"@> 1"`, `2`, `1`},
		{`"@< 1"`, `0`, `"0"`},
	} {
		assert.NoError(t, Match(decode(t, c[0]), decode(t, c[1])), c[0])
		assert.Error(t, Match(decode(t, c[0]), decode(t, c[2])), c[0])
	}
}

func TestEveryDifferenceIsNamedByItsPath(t *testing.T) {
	assert.EqualError(t, Match(decode(t, `{"a":[{"b":1}],"c":2}`), decode(t, `{"a":[{"b":3}]}`)), "$.a.0.b: want 1, got 3\n$.c: want 2, got no such key")
}

func TestAnArrayOfAnotherLengthShowsTheElementsThatDiffer(t *testing.T) {
	err := Match(decode(t, `[{"a":1},{"a":3}]`), decode(t, `[{"a":1,"b":0},{"a":2},{"a":3,"b":0}]`))
	assert.Regexp(t, `(?m)^\+.*"a":2`, err)
	assert.NotContains(t, err.Error(), `"b"`)
}
