package audit

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/wire"
)

func openIn(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir, 0)
	require.NoError(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// scored makes records like those of a supervised session: all 18 filters ran, and one fired.
func scored(count int, at time.Time) []wire.Record {
	records := make([]wire.Record, count)
	for i := range records {
		path := fmt.Sprintf("/home/u/projects/api/src/file-%d.go", i)
		r := wire.NewRecord(uuid.NameSpaceDNS, "supervisor:codex", "FileWrite("+path+")",
			fmt.Appendf(nil, `{"cwd":"/home/u/projects/api","path":%q,"pid":4242,"process":"codex"}`, path))
		r.Timestamp, r.CompositeScore, r.EvaluationTimeMS = at.Add(time.Duration(i)).UTC(), 0.5, 0.0213
		r.DecisionReason, r.EnforcementOutcome = new("Score 0.5 below allow threshold"), new("allowed")
		r.TaskContext, r.ProjectName, r.SupervisedTool, r.SupervisedPID = new("api"), new("api"), new("codex"), new(uint32(4242))
		r.FilterResults, r.FilterScores = []wire.FilterResult{{FilterName: "operation-risk", Matched: true, Score: 0.5, RuleID: "file-write", Severity: "notice", Message: "File write: " + path}}, map[string]float64{"operation-risk": 0.5}
		for name := range strings.FieldsSeq(`path-match sensitive-path-heuristic allowlist argument capability secret-scan command
			destructive-action egress-policy dlp-gate canary reputation behavioural taint session-containment rate-limit egress-rate`) {
			r.FilterResults, r.FilterScores[name] = append(r.FilterResults, wire.FilterResult{FilterName: name, Severity: "notice"}), 0
		}
		records[i] = r
	}
	return records
}

func execute(t *testing.T, s *Store, statement string) {
	t.Helper()
	require.NoError(t, s.Transact(func(tx *sql.Tx) error {
		_, err := tx.Exec(statement)
		return err
	}))
}

func requireChainOf(t *testing.T, s *Store, want int64) {
	t.Helper()
	records, err := s.Verify(t.Context())
	require.NoError(t, err)
	require.Equal(t, want, records)
	counts, err := s.Count(t.Context(), Everything, time.Time{})
	require.NoError(t, err)
	require.Equal(t, want, counts.Total)
}

func TestADuplicateFailsOnlyItsOwnBatchOfAGroup(t *testing.T) {
	s := openIn(t, t.TempDir())
	taken := scored(1, time.Now())
	require.NoError(t, s.Append(taken))
	var group []*batch
	for _, records := range [][]wire.Record{scored(2, time.Now()), append(scored(1, time.Now()), taken...), scored(3, time.Now())} {
		b, err := newBatch(records)
		require.NoError(t, err)
		group = append(group, b)
	}
	s.settle(group)
	require.NoError(t, group[0].err)
	require.ErrorIs(t, group[1].err, ErrDuplicate)
	require.NoError(t, group[2].err)
	requireChainOf(t, s, 6)
	require.Zero(t, s.Health())
}

func TestWritersPruningAndVerificationShareOneChain(t *testing.T) {
	s := openIn(t, t.TempDir())
	old := time.Now().AddDate(-1, 0, 0)
	var work sync.WaitGroup
	for range 4 {
		work.Go(func() {
			for range 25 {
				assert.NoError(t, s.Append(scored(2, old)))
			}
		})
	}
	prune := func() {
		_, err := s.Prune(t.Context(), Retention{Before: time.Now(), Through: 150, Archive: true})
		require.NoError(t, err)
	}
	for range 5 {
		prune()
		_, err := s.Verify(t.Context())
		require.NoError(t, err)
	}
	work.Wait()
	prune()
	requireChainOf(t, s, 50)
	archived, err := database.Collect(s.archived(t.Context(), ""))
	require.NoError(t, err)
	require.Len(t, archived, 150)
}

func TestEveryColumnIsProtected(t *testing.T) {
	for column := range strings.SplitSeq(columns, ",") {
		column = strings.TrimSpace(column)
		t.Run(column, func(t *testing.T) {
			s := openIn(t, t.TempDir())
			require.NoError(t, s.Append(scored(3, time.Now())))
			execute(t, s, "UPDATE audit_log SET "+column+" = 7 WHERE chain_sequence = 2")
			_, err := s.Verify(t.Context())
			require.IsType(t, &Fault{}, err)
			require.NotEmpty(t, s.Health().Quarantined)
			require.Equal(t, err, s.Append(scored(1, time.Now())))
		})
	}
}

func TestARowBeyondEitherEndIsAFault(t *testing.T) {
	for _, statement := range []string{
		"UPDATE audit_chain SET head_sequence = 2, head_hash = (SELECT record_hash FROM audit_log WHERE chain_sequence = 2)",
		"UPDATE audit_chain SET boundary_sequence = 1, boundary_hash = (SELECT record_hash FROM audit_log WHERE chain_sequence = 1)",
		"DELETE FROM audit_log",
	} {
		s := openIn(t, t.TempDir())
		require.NoError(t, s.Append(scored(3, time.Now())))
		execute(t, s, statement)
		_, err := s.Verify(t.Context())
		require.IsType(t, &Fault{}, err, statement)
	}
}

func TestACrashBetweenArchivingAndDeletingDuplicatesNothing(t *testing.T) {
	s := openIn(t, t.TempDir())
	records := scored(3, time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC))
	require.NoError(t, s.Append(records))
	require.NoError(t, s.archive(records))
	archived, err := database.Collect(s.archived(t.Context(), ""))
	require.NoError(t, err)
	require.Empty(t, archived, "they are still in the database")

	_, err = s.Prune(t.Context(), Retention{Before: time.Now(), Through: 3, Archive: true})
	require.NoError(t, err)
	archived, err = database.Collect(s.archived(t.Context(), ""))
	require.NoError(t, err)
	require.Equal(t, []wire.Record{records[2], records[1], records[0]}, archived)
}

func TestCompactionGivesBackPrunedSpace(t *testing.T) {
	dir := t.TempDir()
	s := openIn(t, dir)
	require.NoError(t, s.Append(scored(200, time.Now())))
	_, err := s.Prune(t.Context(), Retention{Before: time.Now().Add(time.Hour), Through: 190})
	require.NoError(t, err)
	before, after, err := s.Compact(t.Context())
	require.NoError(t, errors.Join(err, s.Close()))
	require.Positive(t, before.Free)
	require.Zero(t, after.Free)
	require.Less(t, after.OnDisk, before.OnDisk)

	s = openIn(t, dir)
	requireChainOf(t, s, 10)
	var mode string
	require.NoError(t, s.writer.db.QueryRow("PRAGMA journal_mode").Scan(&mode))
	require.Equal(t, "wal", mode)
}

func TestCompactionKeepsTheOriginalWhenTheCopyFailsVerification(t *testing.T) {
	s := openIn(t, t.TempDir())
	require.NoError(t, s.Append(scored(3, time.Now())))
	execute(t, s, "UPDATE audit_log SET plugin_id = 'altered' WHERE chain_sequence = 2")
	original, err := os.Stat(s.Path())
	require.NoError(t, err)
	_, _, err = s.Compact(t.Context())
	require.ErrorContains(t, err, "the database is unchanged")
	now, err := os.Stat(s.Path())
	require.NoError(t, err)
	require.True(t, os.SameFile(original, now))
	require.NoDirExists(t, filepath.Join(s.dir, "compacting"))
}

func TestSearchTakesWildcardsLiterally(t *testing.T) {
	s := openIn(t, t.TempDir())
	records := scored(2, time.Now())
	records[0].ToolCallType = `FileRead(/100%_a\b)`
	require.NoError(t, s.Append(records))
	for text, want := range map[string]int{"%": 1, "_": 1, `\`: 1, "FILE-1.GO": 1, "' OR 1 --": 0, "codex": 2} {
		found, err := s.Last(t.Context(), Selector{Text: text}, 10)
		require.NoError(t, err)
		require.Len(t, found, want, text)
	}
}

func TestANewerArchiveIsRefused(t *testing.T) {
	newer := bytes.Replace(archiveHeader(), []byte(" 1"), []byte(" 2"), 1)
	require.ErrorIs(t, readArchive(bytes.NewReader(newer), 0, nil), database.ErrNewer)
}

func FuzzReadArchive(f *testing.F) {
	archive, err := os.ReadFile("../upkeep/testdata/v1/cold/2020-01-02.jsonl.zst")
	require.NoError(f, err)
	f.Add(archive)
	f.Add(archive[:len(archive)/2])
	f.Add(archiveHeader())
	f.Fuzz(func(t *testing.T, file []byte) {
		_ = readArchive(bytes.NewReader(file), 1<<62, func(r *wire.Record) error {
			require.Equal(t, hashOf(r), r.RecordHash)
			return nil
		})
	})
}

// Whatever the log accepts must verify when it is read back, or one odd record would quarantine it.
func FuzzAcceptedRecordsVerify(f *testing.F) {
	f.Add(`{"composite_score": -0.0, "filter_scores": {}, "task_context": "", "decision_reason": "\u0000"}`)
	f.Add(`{"plugin_id": "a\u0000b", "tool_call_type": "\udcff", "timestamp": "2026-01-01T00:00:00.1+05:30", "hash_version": 1}`)
	f.Add(`{"filter_results": null, "arguments_summary": "12", "evaluation_time_ms": 1e300, "prompt_tokens": 18446744073709551615}`)
	f.Add(`{"analytics_metadata": {"security": {"resolved_at": "2026-01-01T00:00:00-08:00"}}}`)
	f.Fuzz(func(t *testing.T, overrides string) {
		s, records := openIn(t, t.TempDir()), scored(1, time.Now())
		if json.Unmarshal([]byte(overrides), &records[0]) != nil || errors.Is(s.Append(records), wire.ErrRejected) {
			return
		}
		requireChainOf(t, s, 1)
	})
}

func TestAPatrolCoversALongLogWhereverItStarts(t *testing.T) {
	s := openIn(t, t.TempDir())
	records := make([]wire.Record, patrolAtOnce+1)
	for i := range records {
		records[i] = wire.NewRecord(uuid.Nil, "test", "FileRead", nil)
	}
	require.NoError(t, s.Append(records))
	execute(t, s, "UPDATE audit_log SET plugin_id = 'altered' WHERE chain_sequence = 2")
	require.ErrorContains(t, s.Patrol(t.Context()), "at sequence 2 ")
}

func TestCompactionLeavesAFileThatAnIdleReaderHasOpen(t *testing.T) {
	s := openIn(t, t.TempDir())
	require.NoError(t, s.Append(scored(3, time.Now())))
	reader, err := database.Readers(s.Path())
	require.NoError(t, err)
	defer reader.Close()
	require.NoError(t, reader.QueryRow("SELECT count(*) FROM audit_log").Scan(new(int)))
	_, _, err = s.Compact(t.Context())
	require.ErrorIs(t, err, errBeingRead)
}

func TestACancelledVerificationFindsNoFault(t *testing.T) {
	s := openIn(t, t.TempDir())
	require.NoError(t, s.Append(scored(300, time.Now())))
	for i := range 300 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i)*10*time.Microsecond)
		_, err := s.Verify(ctx)
		cancel()
		require.NotErrorAs(t, err, new(*Fault))
	}
}
