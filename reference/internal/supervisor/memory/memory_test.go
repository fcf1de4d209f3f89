package memory

import (
	"fmt"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSessionsThatLearnAtOnceLoseNoRule(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "learned_rules.toml")
	var want []Grant
	var sessions sync.WaitGroup
	for i := range 8 {
		grant := WriteGrant + Grant(fmt.Sprintf("/home/u/\"café\"\n%d", i))
		want = append(want, grant)
		for range 2 {
			sessions.Go(func() { assert.NoError(t, Learn(path, "generic", grant)) })
		}
	}
	sessions.Wait()
	got, err := Learned(path, "generic")
	require.NoError(t, err)
	assert.ElementsMatch(t, want, got)
}

func TestLearnable(t *testing.T) {
	for grant, want := range map[Grant]bool{
		"rw:/home/u/report.txt": true, "net:example.org": true, "exec:/usr/bin/rsync": true,
		"ro:/home/u/.env": false, "rw:/home/u/.ssh/config": false, "rw:/home/u/caf\xe9": false, "approval:docker": false,
	} {
		assert.Equal(t, want, grant.Learnable(), grant)
	}
}

func FuzzParseLearned(f *testing.F) {
	f.Add("version = 1\r\n[[rules]]\r\nprofile = 'generic'\r\npattern = 'ro:/x'\r\n")
	f.Add("\uFEFFversion = 2")
	f.Add("[[rules")
	f.Fuzz(func(t *testing.T, text string) {
		if file, err := parseLearned([]byte(text)); err == nil {
			require.LessOrEqual(t, file.Version, learnedVersion)
		}
	})
}
