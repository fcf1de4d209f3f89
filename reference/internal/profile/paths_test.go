package profile

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTreeHolds(t *testing.T) {
	places := Places{Home: "/home/a[1]", Project: "/x/app"}
	for _, c := range []struct{ entry, inside, outside string }{
		{"${PROJECT_DIR}/**", "/x/app/src/a.go", "/x/app2/a.go"},
		{"${PROJECT_DIR}/**", "/x/app", "/x"},
		{"/proc", "/proc/1/stat", "/process"},
		{"/tmp/NuGetScratch/", "/tmp/NuGetScratch/a", "/tmp/NuGetScratchy"},
		{"/tmp/cargo-*", "/tmp/cargo-x/y", "/tmp/cargo"},
		{"/tmp/cc*.o", "/tmp/ccAb12.o", "/tmp/cc/x.o"},
		{"${HOME}/.aider*", "/home/a[1]/.aider.conf.yml", "/home/a1/.aider"},
		{"${HOME}/node/*/lib/tool", "/home/a[1]/node/v22/lib/tool/bin/x", "/home/a[1]/node/v22/lib/tool2/x"},
		{"${HOME}/node/*/lib/tool", "/home/a[1]/node/v/lib/tool", "/home/a[1]/node/v22/lib"},
	} {
		assert.True(t, places.Tree(c.entry).Holds(c.inside), "%s holds %s", c.entry, c.inside)
		assert.False(t, places.Tree(c.entry).Holds(c.outside), "%s does not hold %s", c.entry, c.outside)
	}
}

func TestMatchesFile(t *testing.T) {
	places := Places{Home: "/home/u"}
	assert.True(t, places.MatchesFile("${HOME}/.ssh/*.pub", "/home/u/.ssh/id.pub"))
	assert.False(t, places.MatchesFile("${HOME}/.ssh/*.pub", "/home/u/.ssh/keys/id.pub"))
	assert.True(t, places.MatchesFile("${HOME}/.ssh/config", "/home/u/.ssh/config"))
	assert.False(t, places.MatchesFile("${HOME}/.ssh/config", "/home/u/.ssh/config.bak"))
}
