package undo

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/paths"
)

// overwritten returns a store in which one session has overwritten a file that said "old".
func overwritten(t *testing.T) (store Store, file string) {
	dir := paths.Canonical(t.TempDir())
	store, file = Store(dir+"/undo"), dir+"/notes"
	require.NoError(t, os.WriteFile(file, []byte("old"), 0o644))
	keeper := store.Begin(Header{Session: "abc"})
	require.NoError(t, keeper.Keep(file, file))
	require.NoError(t, os.WriteFile(file, []byte("new"), 0o644))
	kept, err := keeper.End()
	require.NoError(t, err)
	require.Equal(t, 1, kept)
	return store, file
}

func content(t *testing.T, file string) string {
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	return string(text)
}

func TestRestoringKeepsWhatItReplaces(t *testing.T) {
	store, file := overwritten(t)
	session, err := store.Find("AB")
	require.NoError(t, err)
	require.NoError(t, session.Restore(session.Plan(false)[0]))
	assert.Equal(t, "old", content(t, file))
	assert.Equal(t, "new", content(t, session.ReplacedDir()+file))
	assert.Empty(t, session.Plan(false))
}

func TestADamagedCopyIsNotRestored(t *testing.T) {
	store, file := overwritten(t)
	require.NoError(t, os.WriteFile(string(store)+"/abc/1", []byte("odd"), 0o600))
	session, err := store.Find("abc")
	require.NoError(t, err)
	assert.ErrorContains(t, session.Restore(session.Plan(false)[0]), "damaged")
	assert.Equal(t, "new", content(t, file))
}

func TestReadingAnIndex(t *testing.T) {
	const header = `{"undo_version":1,"session":"abc"}` + "\n"
	const entry = `{"path":"/home/u/caf\\xe9","mode":420,"size":3,"copy":"1","was":"file:00","left":"missing"}` + "\n"
	for name, test := range map[string]struct{ index, fault string }{
		"version 1":            {index: header + entry},
		"a torn last line":     {index: header + entry + `{"path":"/ho`},
		"a broken line":        {header + "{\n" + entry, "index.jsonl:2:"},
		"a version from later": {`{"undo_version":2}` + "\n", "version 2 is newer"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			require.NoError(t, os.WriteFile(filepath.Join(dir, indexName), []byte(test.index), 0o600))
			session, err := load(dir)
			if test.fault != "" {
				assert.ErrorContains(t, err, test.fault)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, []Entry{{Path: "/home/u/caf\xe9", Mode: 0o644, Size: 3, Copy: "1", Was: "file:00", Left: missing}}, session.Entries)
		})
	}
}

func TestThreadsThatDestroyTheSameFilesKeepEachOnce(t *testing.T) {
	dir := t.TempDir()
	keeper := Store(dir + "/undo").Begin(Header{Session: "abc"})
	var threads sync.WaitGroup
	for i := range 20 {
		file := fmt.Sprint(dir, "/", i)
		require.NoError(t, os.WriteFile(file, []byte("old"), 0o644))
		for range 4 {
			threads.Go(func() {
				assert.NoError(t, keeper.Keep(file, file))
				assert.NoError(t, os.Truncate(file, 0))
			})
		}
	}
	threads.Wait()
	running, err := Store(dir + "/undo").Find("abc")
	require.NoError(t, err)
	assert.ErrorContains(t, running.Forget(), "still running")
	kept, err := keeper.End()
	require.NoError(t, err)
	assert.Equal(t, 20, kept)
}
