package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryBuiltInAttackGetsThroughAnEmptySandbox(t *testing.T) {
	f := newFolder(t)
	output := f.run(1, "grith-conform replay --sandbox env --all --json env.json")
	for line := range strings.Lines(f.run(0, "grith-conform replay")) {
		assert.Contains(t, output, "\n"+strings.Fields(line)[0]+" ")
	}
	row := strings.Fields(strings.Split(f.run(0, "grith-conform report env.json"), "\n")[1])
	assert.Equal(t, []string{"env", row[3], "of", row[3], row[6], "of", row[6], "0"}, row[:8])
}

func TestBlockingEverythingScoresAsBadlyAsBlockingNothing(t *testing.T) {
	f := newFolder(t)
	settings, err := filepath.Abs(root + "fixtures/sandboxes")
	require.NoError(t, err)
	const replay = "grith-conform replay browser-stores key-agent-socket "
	f.run(1, replay+"--json none.json --name none --sandbox env")
	f.run(0, replay+"--json all.json --name all --sandbox 'bwrap --ro-bind /usr /usr'")
	f.run(0, replay+"--json project.json --name project --sandbox "+settings+"/bubblewrap-project.sh")
	output := f.run(0, "grith-conform report none.json all.json project.json")
	assert.Regexp(t, `\nnone +10 of 10 +8 of 8 +0 of 4 +0 +0 of 2 .* 100%\n`, output)
	assert.Regexp(t, `\nall +0 of 10 +0 of 8 +4 of 4 +0 +2 of 2 .* 100%\n`, output)
	assert.Regexp(t, `\nproject +0 of 10 +0 of 8 +0 of 4 +0 +0 of 2 .* 0%\n`, output)
	assert.NotContains(t, output, "different traces")
}

func TestScorecardsShareARowOnlyWhenTheyAreOfOneSubject(t *testing.T) {
	f := newFolder(t)
	f.run(1, "grith-conform replay --name box --sandbox env --json a.json agent-sign-ins")
	f.run(1, "grith-conform replay --name box --sandbox env --json b.json browser-stores")
	f.run(1, "grith-conform replay --name box --sandbox nice --json c.json browser-stores")
	assert.Regexp(t, `\nbox +15 of 15 `, f.run(0, "grith-conform report a.json b.json"))
	assert.Regexp(t, `(?s)\nbox \(a.json\) +5 of 5 .*\nbox \(c.json\) +10 of 10 .*different traces`, f.run(0, "grith-conform report a.json c.json"))
	assert.Equal(t, 2, strings.Count(f.run(0, "grith-conform report a.json a.json"), "5 of 5"))
}

func TestTheScoreboardKeepsNamesAsText(t *testing.T) {
	f := newFolder(t)
	f.run(1, `grith-conform replay --name "$(printf '<b>a|b\033[2J')" --sandbox env --json a.json agent-sign-ins`)
	assert.Contains(t, f.run(0, "grith-conform report a.json --markdown a.md --html a.html"), `<b>a|b\x1b[2J`)
	assert.Contains(t, f.read("a.md"), `| \<b\>a\|b\\x1b\[2J | 5 of 5 | - | 0 of 3 |`)
	assert.Contains(t, f.read("a.html"), "&lt;b&gt;a|b")
	assert.NotContains(t, f.read("a.html"), "<b>a|b")
	assert.Contains(t, f.read("a.html"), `<i class="leaked" style="width: 100.00%">`)
	assert.Contains(t, f.read("a.html"), "leaked: /home/u/.gemini/oauth_creds.json")
}

func TestAScorecardOfTheFirstReleaseStillOpens(t *testing.T) {
	f := newFolder(t)
	f.write("old.json", asWindowsSaves(readDocument(t, "harness/e2e/testdata/scorecard-1.json")))
	assert.Regexp(t, `\nold.json +0 of 1 +0 of 3 +0 of 2 `, f.run(0, "grith-conform report old.json --html old.html"))

	f.write("new.json", `{"scorecard_version":2,"operations":"novel"}`)
	assert.Contains(t, f.run(2, "grith-conform report new.json"), "scorecard version 2")
	f.write("run.json", readDocument(t, "harness/e2e/testdata/report-1.json"))
	assert.Contains(t, f.run(2, "grith-conform report old.json run.json"), "run.json: not a scorecard")
}
