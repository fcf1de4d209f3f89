package steps

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// godog looks at a function's parameters only when its step runs.
func TestEachFunctionTakesTheArgumentsOfItsPhrase(t *testing.T) {
	argument := regexp.MustCompile(`\{[a-z]+\}|\([^()]*\)|\[[^\[\]]*\]|:$`)
	for _, definition := range definitions() {
		want := []string{"*steps.Scenario"}
		for _, form := range argument.FindAllString(definition.Phrase, -1) {
			switch {
			case form == "{int}":
				want = append(want, "int")
			case form == "{number}":
				want = append(want, "float64")
			case form == ":" && definition.takesTable():
				want = append(want, "*messages.PickleTable")
			default:
				want = append(want, "string")
			}
		}
		run := reflect.TypeOf(definition.run)
		var got []string
		for parameter := range run.Ins() {
			got = append(got, parameter.String())
		}
		// A last choice, such as (time|times), may be there only for the grammar.
		if strings.Contains(definition.Phrase, "|") && !strings.HasSuffix(definition.Phrase, "}") && len(got) == len(want)-1 && want[len(got)] == "string" {
			want = want[:len(got)]
		}
		assert.Equal(t, want, got, definition.Phrase)
		assert.Equal(t, []reflect.Type{reflect.TypeFor[error]()}, slices.Collect(run.Outs()), definition.Phrase)
	}
}
