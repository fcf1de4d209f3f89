package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const goldenFlags = " --impl grith --dir g "

func TestGoldensFromTheDocsHoldAndAreNeverRewritten(t *testing.T) {
	f := newFolder(t)
	assert.Regexp(t, `^\d\d+ unchanged, 0 updated, 0 differing`, lastLine(f.run(0, "grith-conform golden check --impl grith")))
	wrong := "grith-golden: 1\nsource: docs cli/proxy-test\ncompare: lines\n-- call --\n" + keyRead + "\n-- output --\n  Score:       1.0\n"
	f.write("g/docs.txtar", wrong)
	assert.Contains(t, f.run(1, "grith-conform golden update"+goldenFlags), "never rewritten")
	assert.Equal(t, wrong, f.read("g/docs.txtar"))
}

func TestUpdateShowsWhatItChangesAndKeepsNotes(t *testing.T) {
	f := newFolder(t)
	f.write("paths.toml", customerRule)
	f.run(0, "grith-conform golden add"+goldenFlags+"--rules paths.toml clé '"+customerRead+"'")
	f.write("g/clé.txtar", asWindowsSaves("A note.\n"+f.read("g/clé.txtar")))
	f.run(0, "grith-conform golden check"+goldenFlags)

	f.write("g/clé.txtar", strings.Replace(f.read("g/clé.txtar"), "score = 5.0", "score = 6.0", 1))
	assert.Contains(t, f.run(0, "grith-conform golden update"+goldenFlags), "+  Score:       6.0")
	assert.Contains(t, f.read("g/clé.txtar"), "A note.\n")
	f.run(0, "grith-conform golden check"+goldenFlags)
}

func TestGoldenCommandsLoseNothing(t *testing.T) {
	f := newFolder(t)
	f.run(0, "grith-conform golden add"+goldenFlags+"key '"+keyRead+"'")
	kept := f.read("g/key.txtar")
	assert.Contains(t, f.run(2, "grith-conform golden add"+goldenFlags+"key '"+customerRead+"'"), "exists")
	assert.Contains(t, f.run(2, "grith-conform golden add"+goldenFlags+"typo 'not json'"), "Invalid JSON")
	f.run(1, "grith-conform golden update --impl /bin/true --dir g")
	assert.Equal(t, kept, f.read("g/key.txtar"))
	f.write("g/newer.txtar", strings.Replace(kept, "grith-golden: 1", "grith-golden: 2", 1))
	assert.Contains(t, f.run(2, "grith-conform golden check"+goldenFlags), `g/newer.txtar:1: golden format "2"`)
}

func TestWithFiltersAGoldenFollowsTheFolderAndNotACopy(t *testing.T) {
	f := newFolder(t)
	f.write("filters/paths.toml", customerRule)
	f.run(0, "grith-conform golden add"+goldenFlags+"--rules filters/paths.toml frozen '"+customerRead+"'")
	f.run(0, "grith-conform golden add"+goldenFlags+"--filters filters live '"+customerRead+"'")
	assert.NotContains(t, f.read("g/live.txtar"), "[[rules]]")
	f.run(0, "grith-conform golden check"+goldenFlags+"--filters filters")
	assert.Contains(t, f.run(2, "grith-conform golden update"+goldenFlags), "name it with --filters")

	f.write("filters/paths.toml", "rules = []\n")
	assert.Equal(t, "0 unchanged, 0 updated, 2 differing", lastLine(f.run(1, "grith-conform golden check"+goldenFlags+"--filters filters")))
}
