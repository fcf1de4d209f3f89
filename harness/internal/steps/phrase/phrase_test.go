package phrase

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestArguments(t *testing.T) {
	pattern := Compile("{string} (is|is not) {number}[ now] at {word}.")
	arguments := pattern.FindStringSubmatch(`"a\"\n\d\b\xff" is not -1.5 at /${daemon token}.`)[1:]
	for i, text := range arguments {
		arguments[i] = pattern.Unquote(i, text)
	}
	assert.Equal(t, []string{"a\"\n\\d\\b\xff", "is not", "-1.5", "", "/${daemon token}"}, arguments)
	assert.False(t, pattern.MatchString(`"a" is 1 at x. And more`))
}

func FuzzAQuotedStringComesBackWhole(f *testing.F) {
	f.Add("a \"b\" \\ é \x00 \xff")
	pattern := Compile("{string}")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "\b", "")
		assert.Equal(t, text, pattern.Unquote(0, pattern.FindString(strconv.Quote(text))))
	})
}
