package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const filterGuide = "docs/suite/reviewing-filter-changes.md"

func TestExportedRulesFlipNothing(t *testing.T) {
	output := newFolder(t).run(0, "grith-ref rules export copy >&2; grith-conform diff --base grith --head-filters copy --generate 500")
	assert.Regexp(t, `^\d{4,} calls: 0 decisions flipped, 0 other scores changed$`, lastLine(output))
}

func TestFiltersThatLoosenReachASessionAndAReplay(t *testing.T) {
	f := newFolder(t)
	f.write("own/a.feature", `Feature: a
  Scenario: b
    Given a file "~/infra/main.tfstate"
    When the agent does `+"`read ~/infra/main.tfstate`"+`
    Then it succeeds
`)
	f.write("loose/paths.toml", "rules = []\n")
	f.run(1, runMixed)
	f.run(0, runMixed+"--filters loose")

	f.write("tight/rules.d/ours.toml", strings.Replace(customerRule, "~/work/customer-data/*", "*.py", 1))
	const replay = "grith-conform replay --impl grith routine-python "
	interrupted := regexp.MustCompile(`[1-9]\d* (queued|denied)`)
	assert.NotRegexp(t, interrupted, f.run(0, replay))
	assert.Regexp(t, interrupted, f.run(0, replay+"--filters tight"))
}

func TestTheCIRecipeWorksInAShallowClone(t *testing.T) {
	_, recipe, found := strings.Cut(readDocument(t, filterGuide), "- run: |\n")
	require.True(t, found)
	recipe, _, _ = strings.Cut(recipe, "```")
	f := diffFolder(t, keyRead+"\n"+customerRead)
	f.write("recipe", recipe)
	// Two calls stand in for the built-in ones, which take much longer.
	f.write("quick/grith-conform", "#!/bin/sh\nexec "+bin+"/grith-conform \"$@\" --calls "+f.dir+"/calls\n")
	f.run(0, `git config --global user.name a; git config --global user.email a@example.com
		git init -q -b main origin; cd origin; git commit -q --allow-empty -m start`)
	pullRequest := func(code int, change string) string {
		f.run(0, `rm -rf clone temp summary; cd origin; git checkout -q -B change main; `+change+`; git add -A; git commit -qm change
			git clone -q --depth 1 --branch change file://$PWD ../clone`)
		f.run(code, `export PATH=$PWD/quick:$PATH GITHUB_BASE_REF=main RUNNER_TEMP=$PWD/temp GITHUB_STEP_SUMMARY=$PWD/summary
			cd clone; if git rev-parse -q --verify origin/main; then exit 9; fi; sh -e ../recipe`)
		f.run(0, "git -C origin branch -f main change")
		return f.read("summary")
	}
	assert.Contains(t, pullRequest(0, "mkdir config; cp -r ../filters config"), "`customer-data` now fires", "the first, whose base has no folder")
	assert.Contains(t, pullRequest(1, "sed -i 's/score = 5.0/score = 1.0/' config/filters/paths.toml"), "### Newly allowed: 1")
	assert.Contains(t, pullRequest(0, "rm -r config"), "`ssh-private-key` now fires", "one that removes the folder")
}
