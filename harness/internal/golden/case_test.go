package golden

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const printed = "Proxy Test Result\n  Score:       9.0\n  Eval time:   0.03ms\n\n  Exit code:   2 (deny)\n"

func TestOnlyTheTimeAndTheSurroundingsAreMasked(t *testing.T) {
	exit := 2
	whole := Case{Output: printed, Exit: &exit}
	assert.NoError(t, whole.Compare(Actual{"starting\n\n" + strings.Replace(printed, "0.03", "12.50", 1) + "\nbye\n", 2}))
	assert.Error(t, whole.Compare(Actual{printed, 1}))
	assert.Error(t, whole.Compare(Actual{strings.Replace(printed, "9.0", "9.0 ", 1), 2}))
	assert.Error(t, whole.Compare(Actual{strings.Replace(printed, "0.03ms", "30µs", 1), 2}))

	assert.NoError(t, Case{Abridged: true, Output: "  Score:       9.0\n  Exit code:   2 (deny)\n"}.Compare(Actual{Output: printed}))
	assert.Error(t, Case{Abridged: true, Output: "  Eval time:   0.03ms\n  Score:       9.0\n"}.Compare(Actual{Output: printed}))
}

func TestTheDiffOfAnAbridgedCaseKeepsToItsLines(t *testing.T) {
	err := Case{Abridged: true, Output: "  Score:       8.0\n"}.Compare(Actual{Output: printed})
	assert.ErrorContains(t, err, "-  Score:       8.0\n+  Score:       9.0")
	assert.NotContains(t, err.Error(), "Eval time")
}

func TestADifferenceThatCannotBeSeenIsPointedOut(t *testing.T) {
	for _, unseen := range []string{"9.0 ", "9.0\t", "\u00a09.0"} {
		assert.ErrorContains(t, Case{Output: strings.Replace(printed, "9.0", unseen, 1)}.Compare(Actual{Output: printed}), "only in white space")
	}
	assert.NotContains(t, Case{Output: strings.Replace(printed, "9.0", "8.0", 1)}.Compare(Actual{Output: printed}).Error(), "white space")
}

func TestASpaceAfterAHeadingIsIgnored(t *testing.T) {
	c, err := Parse("a", "grith-golden: 1 \n-- call -- \n{}\n-- output --\t\n"+printed+"-- exit -- \n2\n")
	assert.NoError(t, err)
	assert.Equal(t, printed, c.Output)
	assert.Equal(t, new(2), c.Exit)
}

func FuzzWhatParsesSurvivesBeingWritten(f *testing.F) {
	f.Add("grith-golden: 1\n-- call --\n{}\n-- filters/a.toml --\nx\n-- output --\n" + printed + "-- exit --\n2\n")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := Parse("a", text); err == nil && !strings.Contains(c.Call, "-- ") {
			again, err := Parse("a", string(c.Format()))
			assert.NoError(t, err)
			assert.Equal(t, c, again)
		}
	})
}
