package phrase

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestArguments(t *testing.T) {
	pattern := Compile("{string} (is|is not) {number}[ now] at {word}.")
	arguments, matched := pattern.Arguments(`"a\"\n\d\b\xff" is not -1.5 at /${daemon token}.`)
	assert.True(t, matched)
	assert.Equal(t, []string{"a\"\n\\d\\b\xff", "is not", "-1.5", "", "/${daemon token}"}, arguments)
	_, matched = pattern.Arguments(`"a" is 1 at x. And more`)
	assert.False(t, matched)
}

func FuzzAQuotedStringComesBackWhole(f *testing.F) {
	f.Add("a \"b\" \\ é \x00 \xff")
	pattern := Compile("{string}")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "\b", "")
		arguments, _ := pattern.Arguments(strconv.Quote(text))
		assert.Equal(t, []string{text}, arguments)
	})
}
