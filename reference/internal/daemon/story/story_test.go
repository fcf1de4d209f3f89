package story

import (
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/wire"
)

// sessionOf logs a session that changes so many files, each twice.
func sessionOf(t testing.TB, files int) (Teller, Session) {
	log, err := audit.Open(t.TempDir(), 0)
	require.NoError(t, err)
	t.Cleanup(func() { log.Close() })
	const perRecord = 100
	id := uuid.New()
	for first := 0; first < 2*files; first += perRecord {
		r := wire.NewRecord(id, "test", wire.SessionActivity, nil)
		var notes []wire.Note
		for i := range perRecord {
			notes = append(notes, wire.Note{Kind: wire.Changed, Text: fmt.Sprint("/srv/file-", (first+i)%files)})
		}
		r.RecordType = wire.Activity
		r.SetNotes(notes...)
		require.NoError(t, log.Append([]wire.Record{r}))
	}
	teller := Teller{Log: log, Paths: config.Paths{Home: t.TempDir()}}
	session, err := teller.Find(t.Context(), id.String()[:8])
	require.NoError(t, err)
	return teller, session
}

func TestRepeatsAreMergedBeyondTheBuffer(t *testing.T) {
	const files = 5000
	teller, session := sessionOf(t, files)
	story, err := teller.Tell(t.Context(), session)
	require.NoError(t, err)
	defer story.Close()
	lines, err := database.Collect(story.Lines(t.Context(), Files, -1))
	require.NoError(t, err)
	require.Len(t, lines, files)
	for i, line := range lines {
		require.Equal(t, fmt.Sprint("/srv/file-", i), line.Subject)
		require.Equal(t, 2, line.Times)
	}
}

func TestTwoSessionsWithOneStartAreNotGuessedBetween(t *testing.T) {
	teller, _ := sessionOf(t, 100)
	for _, id := range []string{"abcd0000-0000-4000-8000-000000000001", "abcd0000-0000-4000-8000-000000000002"} {
		require.NoError(t, teller.Log.Append([]wire.Record{wire.NewRecord(uuid.MustParse(id), "test", wire.SessionStart, nil)}))
	}
	_, err := teller.Find(t.Context(), "ABCD0000")
	require.ErrorContains(t, err, "more than one")
	listed, err := teller.List(t.Context(), time.Now().Add(time.Hour), 10)
	require.NoError(t, err)
	require.Empty(t, listed)
}

// The memory that it reports must not grow with the number of calls.
func BenchmarkTell(b *testing.B) {
	for _, calls := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(calls), func(b *testing.B) {
			teller, session := sessionOf(b, calls/2)
			for b.Loop() {
				story, err := teller.Tell(b.Context(), session)
				require.NoError(b, err)
				require.NoError(b, story.WriteJSON(b.Context(), io.Discard, -1))
				require.NoError(b, story.Close())
			}
			var usage unix.Rusage
			require.NoError(b, unix.Getrusage(unix.RUSAGE_SELF, &usage))
			b.ReportMetric(float64(usage.Maxrss)/1024, "peak-MiB")
		})
	}
}
