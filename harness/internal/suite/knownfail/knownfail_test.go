package knownfail

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/harness/internal/report"
)

func FuzzAWrittenListExcusesItsRun(f *testing.F) {
	f.Add("two\nlines # and \x1b", "a/* # b")
	f.Fuzz(func(t *testing.T, message, anyText string) {
		_, _ = Parse("list", anyText)
		result := report.Result{ID: "a/b", Status: report.Failed, Message: message}
		list, err := Parse("list", string(Format([]report.Result{result})))
		require.NoError(t, err)
		list.Mark(&result)
		assert.False(t, result.Unexpected())
	})
}
