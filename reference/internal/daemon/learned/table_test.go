package learned

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/wire/reputation"
)

func openAt(t *testing.T, now *time.Time) *Table {
	t.Helper()
	table, err := Open(filepath.Join(t.TempDir(), "reputation.toml"), config.Default().Reputation)
	require.NoError(t, err)
	table.now = func() time.Time { return *now }
	return table
}

func TestKeys(t *testing.T) {
	for path, want := range map[string][]string{
		"/srv/a":                           {"/srv/a", "/srv/*", "*"},
		"/a":                               {"/a", "*"},
		"/home/u/.ssh/a":                   {"/home/u/.ssh/a"},
		"/home/u/.ssh":                     {"/home/u/.ssh"},
		"/srv/" + strings.Repeat("a", 512): {"/srv/*", "*"},
	} {
		var classes []string
		for _, key := range reputation.Keys(call.NewContext("test", uuid.New(), call.Call{Type: call.FileRead, Path: path}, call.Arguments{})) {
			classes = append(classes, strings.TrimPrefix(key.Text, "unknown|FileRead|*|*|"))
		}
		assert.Equal(t, want, classes)
	}
}

func TestASaveDoesNotUndoDecay(t *testing.T) {
	now := time.Now()
	table := openAt(t, &now)
	approval := reputation.Observation{Keys: []reputation.Key{{Text: "k"}}, Outcome: reputation.Approved}
	for range 99 {
		require.NoError(t, table.Observe(approval))
	}
	require.NoError(t, table.Save())

	now = now.Add(24 * time.Hour)
	require.NoError(t, table.Observe(approval))
	require.NoError(t, table.Save())
	saved, err := read(table.path)
	require.NoError(t, err)
	assert.InDelta(t, 61.58+1, saved["k"].Alpha, 0.01)
}

func TestTheOldestEntriesMakeRoom(t *testing.T) {
	now := time.Now()
	table := openAt(t, &now)
	for i := range MaxEntries + 1 {
		now = now.Add(time.Second)
		require.NoError(t, table.Observe(reputation.Observation{Keys: []reputation.Key{{Text: fmt.Sprint(i)}}, Outcome: reputation.Approved}))
	}
	entries := table.Entries()
	assert.LessOrEqual(t, len(entries), MaxEntries)
	assert.Zero(t, entries["0"])
	assert.NotZero(t, entries[fmt.Sprint(MaxEntries)])
}

func TestAFailedSaveIsTriedAgain(t *testing.T) {
	now := time.Now()
	table := openAt(t, &now)
	require.NoError(t, table.Observe(reputation.Observation{Keys: []reputation.Key{{Text: "k"}}, Outcome: reputation.Approved}))
	require.NoError(t, os.Mkdir(table.path, 0o700))
	require.Error(t, table.Flush())
	require.NoError(t, os.Remove(table.path))
	require.NoError(t, table.Flush())
	assert.FileExists(t, table.path)
}

// FuzzObservation checks that whatever is accepted leaves a table that can be saved and read back.
func FuzzObservation(f *testing.F) {
	f.Add(`{"keys":[[0,"a|\"b\"\n'c'\u0000"],[3,""]],"outcome":"denied:1e308"}`)
	f.Add(`{"keys":[[256,"a"]],"outcome":"approved:NaN"}`)
	f.Fuzz(func(t *testing.T, body string) {
		now := time.Now().UTC()
		table := openAt(t, &now)
		var observation reputation.Observation
		if json.Unmarshal([]byte(body), &observation) != nil || table.Observe(observation) != nil {
			assert.Empty(t, table.Entries())
			return
		}
		require.NoError(t, table.Save())
		saved, err := read(table.path)
		require.NoError(t, err)
		assert.Equal(t, table.Entries(), saved)
	})
}
