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
	assert.Regexp(t, `conformant \(2 of 2\) +failing \(2 failed of 2\)`, f.run(1, "grith-conform report 1.json 2.json false.json --html both.html"))

	f.write("own/a.feature", "Feature: a\n  Scenario: other\n    Given a file \"x\"\n")
	f.run(0, runMixed+"--json other.json")
	assert.Contains(t, f.run(2, "grith-conform report 1.json other.json"), "different features")
}

func TestBuildsThatLookAlikeAreNeverMerged(t *testing.T) {
	f := newFolder(t)
	f.write("own/a.feature", "Feature: a\n  Scenario: b\n    When I run `grith x`\n    Then the exit code is 0\n  Scenario: c\n    Given a file \"x\"\n")
	for build, code := range map[string]string{"good": "${CODE:-0}", "bad": "1"} {
		f.write(build+"/launch", "#!/bin/sh\nexec \"$(dirname \"$0\")/real\"\n")
		f.write(build+"/real", "#!/bin/sh\nexit "+code+"\n")
	}
	run := func(code int, build, flags string) {
		f.run(code, "grith-conform run --features own --keep-going --impl "+build+"/launch --expose "+build+" "+flags)
	}
	run(0, "good", "--json good.json")
	run(1, "bad", "--json bad.json")
	run(1, "good", "--env CODE=1 --name strict --json env.json")
	assert.Regexp(t, `launch \(good.json\) +launch \(bad.json\) +strict\n.*\n.*conformant \(2 of 2\) +failing \(1 failed of 2\) +failing`,
		f.run(1, "grith-conform report good.json bad.json env.json"))
	assert.Regexp(t, `^ +old +new\n`, f.run(1, "grith-conform report --name old --name new good.json bad.json"))

	run(0, "good", "--shard 1/2 --json good-1.json")
	run(0, "bad", "--shard 2/2 --json bad-2.json")
	assert.NotContains(t, f.run(0, "grith-conform report good-1.json bad-2.json"), "conformant", "halves of two builds make no whole")

	f.run(0, "cp bad/real good")
	run(1, "good", "--json rebuilt.json")
	assert.Regexp(t, `conformant \(2 of 2\) +failing`, f.run(1, "grith-conform report good.json rebuilt.json"))
}

// browse opens a browser with no network, and returns a function that evaluates an expression in its tab.
func browse(t *testing.T) (context.Context, func(expression string) string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.WSURLReadTimeout(2*time.Minute))
	ctx, stopBrowser := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	t.Cleanup(cancel)
	return ctx, func(expression string) string {
		value, err := chromedp.Run(ctx, chromedp.Evaluate[string](expression))
		require.NoError(t, err)
		return value
	}
}

func TestTheHTMLReportShowsWhatTheTerminalDoesAndKeepsTextAsText(t *testing.T) {
	f := newFolder(t)
	f.write("own/mixed.feature", mixedFeature)
	f.run(1, runMixed+"--html r.html")

	ctx, evaluate := browse(t)
	const visible = `[...document.querySelectorAll("details:not([hidden])")].map(row => "<" + row.id + (row.open ? " open>" : ">")).join()`
	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate("file://"+f.dir+"/r.html")))
	assert.Equal(t, "grith conformance: grith-ref", evaluate("document.title"))
	assert.Contains(t, evaluate("document.body.innerText"), `<script>document.title="broken"</script>`)
	assert.Contains(t, evaluate("document.body.innerText"), "1 failed of 3")
	assert.Equal(t, "<SCORE-1 open>,<>", evaluate(visible))
	require.NoError(t, chromedp.Do(ctx, chromedp.SendKeys(chromedp.CSS("input"), "is-skipped")))
	assert.Equal(t, "<>", evaluate(visible))

	f.write("known", "mixed/passes # long ago\n")
	f.run(1, runMixed+"--only mixed/passes --known-failing known --html pass.html --json pass.json")
	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate("file://"+f.dir+"/pass.html")))
	assert.Equal(t, "<SCORE-1 open>", evaluate(visible))
	assert.Regexp(t, `(?s)1 passed although listed.*unexpected pass.*known to fail: long ago`, evaluate("document.body.innerText"))

	f.run(1, "grith-conform run --impl /bin/echo --features own --json echo.json")
	f.run(1, "grith-conform report pass.json echo.json --html both.html")
	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate("file://"+f.dir+"/both.html")))
	assert.Regexp(t, `(?s)Broken prerequisite of the scoring level.*It printed:\s+\| proxy test`, evaluate("document.body.innerText"))
	assert.Equal(t, "grith-ref,echo", evaluate(`[...document.querySelectorAll(".column")].map(label => label.innerText).join()`))
}
