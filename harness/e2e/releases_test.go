package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const as034 = " --env GRITH_REF_RELEASE=0.3.4 "

func TestTheReleaseComesFromTheVersionUnlessItIsNamed(t *testing.T) {
	f := newFolder(t)
	const run = "grith-conform run --impl grith --basis all --only RELEASE-21"
	assert.Contains(t, f.run(0, run+as034), "Judged as grith 0.3.4")
	assert.Contains(t, f.run(2, run), "only scenarios of other releases")
	assert.Contains(t, f.run(1, run+" --grith 0.3.4"), "--grith=0.3.4", "the reference as 0.3.1 fails, and the rerun names the release")
	assert.Contains(t, f.run(1, "grith-conform run --impl grith --only CONTAIN-10 --grith 0.3.1"+as034), "1 failed")
	assert.Contains(t, f.run(2, run+" --grith 0.4.0"), `"0.4.0" is not a release`)
	assert.Contains(t, f.run(1, "grith-conform run --impl /bin/true --only SCORE-1 --level scoring"), "so it is judged as grith 0.3.1")
}

func TestReportsOfTwoReleasesAreNeverMerged(t *testing.T) {
	f := newFolder(t)
	const run = "grith-conform run --impl grith --only SCORE-1 --level scoring "
	f.run(0, run+"--json 1.json && "+run+"--grith 0.3.2 --json 2.json")
	assert.Contains(t, f.run(2, "grith-conform report 1.json 2.json"), "different releases, grith 0.3.1 and 0.3.2")
}

func TestAGoldenIsCheckedOnlyInItsReleases(t *testing.T) {
	f := newFolder(t)
	const listing = ` '{"type":"DirList","path":"/home/u/.aws/sso"}'`
	f.run(0, "grith-conform golden add --impl grith --dir g old"+listing)
	f.run(0, "grith-conform golden add --impl grith --dir g --grith 0.3.4"+as034+"new"+listing)
	assert.Contains(t, f.run(0, "grith-conform golden check --impl grith --dir g"), "1 left out, which do not hold in grith 0.3.1\n1 unchanged")
	assert.Contains(t, f.run(1, "grith-conform golden check --impl grith --dir g"+as034), "DIFFERS g/old.txtar")
	f.run(0, "sed -i '1a until: 0.3.3' g/old.txtar && grith-conform golden check --impl grith --dir g"+as034)
}

func TestListShowAndExportFollowTheRelease(t *testing.T) {
	f := newFolder(t)
	assert.NotContains(t, f.run(0, "grith-conform list --requirements"), "RELEASE-21")
	assert.Contains(t, f.run(0, "grith-conform list --requirements --grith 0.3.4"), "RELEASE-21")
	assert.Contains(t, f.run(0, "grith-conform show RELEASE-21"), "@since:0.3.4")
	assert.Contains(t, f.run(2, "grith-conform show RELEASE-21 --grith 0.3.2"), "does not hold in grith 0.3.2")
	f.run(0, `grith-conform export --grith 0.3.4 out && grep -q '"grith_version": "0.3.4"' out/scoring-cases.json && grep -q scoring/releases out/scoring-cases.json`)
	f.run(0, "grith-conform run --impl grith --only SCORE-1 --level scoring --known-failing out/fixtures/known-failing/grith-0.3.4.txt"+as034)
}

func TestOnlyTheUserChoosesTheReleaseOfTheReference(t *testing.T) {
	f := newFolder(t)
	const setting = "[reference]\nrelease = \"0.3.2\"\n"
	f.write("mine.toml", setting)
	f.write(".grith/config.toml", setting)
	const grith = "HOME=$PWD/home grith "
	assert.Contains(t, f.run(0, grith+"--version"), "grith 0.3.1 ")
	assert.NotContains(t, f.run(0, grith+"config"), "egress_rate")
	assert.Contains(t, f.run(0, grith+"--config mine.toml --version"), "grith 0.3.2 ")
	assert.Contains(t, f.run(0, "GRITH_REF_RELEASE=0.3.4 "+grith+"--config mine.toml --version"), "grith 0.3.4 ")
	f.write("home/.config/grith/config.toml", setting)
	assert.Contains(t, f.run(0, grith+"config"), "[proxy.filters.egress_rate]")
	assert.Contains(t, f.run(1, "GRITH_REF_RELEASE=0.9 "+grith+"config"), `GRITH_REF_RELEASE: "0.9" is not a release`)
}
