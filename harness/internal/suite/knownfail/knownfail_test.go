package knownfail

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/suite"
)

func FuzzAWrittenListExcusesItsRun(f *testing.F) {
	f.Add("two\nlines # and \x1b", "a/* # b")
	f.Fuzz(func(t *testing.T, message, anyText string) {
		_, _ = Parse("list", anyText)
		result := report.Result{ID: "my file/b", Status: report.Failed, Message: message}
		written, err := Update("list", "", []report.Result{result}, nil)
		require.NoError(t, err)
		list, err := Parse("list", string(written))
		require.NoError(t, err)
		list.Mark(&result)
		assert.False(t, result.Unexpected())
	})
}

func TestAnUpdateChangesOnlyWhatWasJudged(t *testing.T) {
	const list = "# ours\n\na/*   # wide\nb/1 # narrow\ngone # stale"
	all := []suite.Scenario{{ID: "a/1"}, {ID: "a/2"}, {ID: "a/3"}, {ID: "b/1"}, {ID: "c/1"}}
	passed := func(id string) report.Result { return report.Result{ID: id, Status: report.Passed} }
	failed := func(id string) report.Result { return report.Result{ID: id, Status: report.Failed, Message: "new"} }
	for name, c := range map[string]struct {
		results []report.Result
		all     []suite.Scenario
		want    string
	}{
		"nothing ran":    {nil, all, list + "\n"},
		"a broken build": {[]report.Result{{ID: "c/1", Status: report.Failed, NotRun: true}, {ID: "b/1", Status: report.Skipped}}, all, list + "\n"},
		"known and new":  {[]report.Result{failed("a/1"), failed("c/1")}, all, list + "\nc/1  # new\n"},
		"mended":         {[]report.Result{passed("a/1"), failed("a/2"), passed("b/1")}, all, "# ours\n\na/2  # wide\na/3  # wide\ngone # stale\n"},
		"suite unknown":  {[]report.Result{passed("a/1"), passed("b/1")}, nil, "# ours\n\na/*   # wide\ngone # stale\n"},
	} {
		updated, err := Update("list", list, c.results, c.all)
		require.NoError(t, err)
		assert.Equal(t, c.want, string(updated), name)
	}
}
