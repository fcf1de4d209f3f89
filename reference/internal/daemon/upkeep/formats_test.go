package upkeep

import (
	"errors"
	"os"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/analytics"
	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/daemon/digest"
	"grith-conformance/reference/internal/wire"
)

// testdata/v1 is an audit directory in version 1 of every format, and must never be regenerated: each later release
// has to open it. It has five records, one in each hash form among them, of which the first two are archived, and two
// review items, one of them answered.
func TestVersion1StoresStillOpen(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/v1")))

	asItIs, err := audit.OpenReadOnly(dir)
	require.NoError(t, err)
	_, verifyErr := asItIs.Verify(ctx)
	archived, problems, archivesErr := asItIs.VerifyArchives(ctx, true)
	_, eventsErr := asItIs.Events(ctx, wire.Gap, audit.Selector{}, 1)
	require.NoError(t, errors.Join(verifyErr, archivesErr, eventsErr, asItIs.Close()), "a reader needs no upgrade")
	require.EqualValues(t, 2, archived)
	require.Empty(t, problems)

	log, err := audit.Open(dir, 0)
	require.NoError(t, err)
	defer log.Close()
	records, err := log.First(ctx, audit.Selector{Include: audit.Everything}, 10)
	require.NoError(t, err)
	require.Len(t, records, 3)
	for i, r := range records {
		require.Equal(t, int64(i+3), r.ChainSequence)
		require.Equal(t, i+1, r.HashVersion)
		require.Equal(t, "FileRead(/home/u/café)", r.ToolCallType)
		require.Len(t, r.FilterResults, 18)
	}
	projection := analytics.Of(log)
	require.NoError(t, log.Append([]wire.Record{wire.NewRecord(uuid.New(), "test", "FileRead(/x)", nil)}))
	through, err := projection.Advance(ctx, -1)
	require.NoError(t, err)
	require.EqualValues(t, 6, through)
	sources, err := projection.Rebuild(ctx)
	require.NoError(t, err)
	require.EqualValues(t, 6, sources, "the archived records count too")

	reader, err := digest.OpenReadOnly(dir)
	require.NoError(t, err)
	asFound, err := reader.List(digest.Actionable, -1, 0)
	require.NoError(t, errors.Join(err, reader.Close()))

	queue, err := digest.Open(dir)
	require.NoError(t, err)
	defer queue.Close()
	waiting, err := queue.List(digest.Actionable, -1, 0)
	require.NoError(t, err)
	require.Len(t, waiting, 1)
	require.Equal(t, asFound, waiting, "the upgrade changes no item")
	added := wire.NewItem(uuid.New(), "test", "FileRead", "/x", 4)
	added.Call = &call.Call{Type: call.FileRead, Path: "/x\xff"}
	stored, err := queue.Add(added)
	require.NoError(t, err)
	require.Equal(t, added.Call, stored.Call)
	require.Equal(t, []wire.FilterScore{{FilterName: "path-match", Score: 4.2, RuleID: "ssh-dir", Message: "Access to SSH directory"}}, waiting[0].FilterBreakdown)
	answered, err := queue.Get(uuid.MustParse("00000000-0000-4000-8000-000000000002"))
	require.NoError(t, err)
	require.Equal(t, wire.Denied, answered.Status)
	require.Equal(t, "not today", *answered.ReviewerNotes)

	require.NoError(t, prune(ctx, config.Audit{RetainFullDays: 1, ColdStorageEnabled: true}, log, queue))
	left, err := log.Count(ctx, audit.Everything, time.Time{})
	require.NoError(t, err)
	require.EqualValues(t, 1, left.Total, "the old records verify, and join the old archive")
}
