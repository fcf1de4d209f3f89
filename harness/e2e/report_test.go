package e2e

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheJSONReportFollowsItsSchema(t *testing.T) {
	f := newFolder(t)
	f.write("own/mixed.feature", mixedFeature)
	f.run(1, runMixed+"--json r.json --junit r.xml")
	schema, err := jsonschema.NewCompiler().Compile("../../docs/report.schema.json")
	require.NoError(t, err)
	report, err := jsonschema.UnmarshalJSON(strings.NewReader(f.read("r.json")))
	require.NoError(t, err)
	assert.NoError(t, schema.Validate(report))
	assert.Contains(t, f.read("r.xml"), `<testsuites name="grith-conform" tests="3" failures="1" skipped="1">`)
	assert.Contains(t, f.read("r.xml"), `<skipped message="needs no-such-program`)
}

func TestAReportOfTheFirstFormatStillOpens(t *testing.T) {
	stored, err := filepath.Abs("testdata/report-1.json")
	require.NoError(t, err)
	assert.Equal(t, "1 passed, 1 failed, 1 skipped", lastLine(newFolder(t).run(1, "grith-conform report --html r.html "+stored)))
}

func TestShardsArePartialUntilMerged(t *testing.T) {
	f := newFolder(t)
	f.write("own/a.feature", "Feature: a\n  Scenario: b\n    Given a file \"x\"\n  Scenario: c\n    Given a file \"y\"\n")
	assert.Regexp(t, "partial +1 of 2", f.run(0, runMixed+"--shard 1/2 --json 1.json"))
	f.run(0, runMixed+"--shard 2/2 --json 2.json")
	assert.Regexp(t, "partial +1 of 2", f.run(0, "grith-conform report 1.json 1.json"))
	assert.Regexp(t, "conformant +2 of 2", f.run(0, "grith-conform report 1.json 2.json"))

	f.run(1, "grith-conform run --impl /bin/false --features own --json false.json")
	assert.Regexp(t, `conformant \(2 of 2\) +failing \(0 of 2\)`, f.run(1, "grith-conform report 1.json 2.json false.json --html both.html"))

	f.write("own/a.feature", "Feature: a\n  Scenario: other\n    Given a file \"x\"\n")
	f.run(0, runMixed+"--json other.json")
	assert.Contains(t, f.run(2, "grith-conform report 1.json other.json"), "different features")
}

func TestTheHTMLReportFiltersAndKeepsTextAsText(t *testing.T) {
	f := newFolder(t)
	f.write("own/mixed.feature", mixedFeature)
	f.run(1, runMixed+"--html r.html")

	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.WSURLReadTimeout(2*time.Minute))
	ctx, stopBrowser := chromedp.NewExecAllocator(t.Context(), options...)
	defer stopBrowser()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()

	evaluate := func(expression string) string {
		value, err := chromedp.Run(ctx, chromedp.Evaluate[string](expression))
		require.NoError(t, err)
		return value
	}
	const visible = `[...document.querySelectorAll("details:not([hidden])")].map(row => "<" + row.id + (row.open ? " open>" : ">")).join()`
	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate("file://"+f.dir+"/r.html")))
	assert.Equal(t, "grith conformance: grith-ref", evaluate("document.title"))
	assert.Contains(t, evaluate("document.body.innerText"), `<script>document.title="broken"</script>`)
	assert.Equal(t, "<SCORE-1 open>,<>", evaluate(visible))
	require.NoError(t, chromedp.Do(ctx, chromedp.SendKeys(chromedp.CSS("input"), "is-skipped")))
	assert.Equal(t, "<>", evaluate(visible))
}
