package spool

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/wire"
)

type fixture struct {
	*Spool
	t      *testing.T
	dir    string
	stored []string
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, dir: t.TempDir()}
	var err error
	f.Spool, err = Create(f.dir, wire.NewRecord(uuid.New(), "test", wire.SessionActivity, nil))
	require.NoError(t, err)
	require.NoError(t, f.Standby(f.record(wire.SessionEnd)))
	return f
}

func (f *fixture) record(subject string) *wire.Record {
	return new(wire.NewRecord(f.template.SessionID, "test", subject, nil))
}

func (f *fixture) store(records []wire.Record) error {
	for _, r := range records {
		f.stored = append(f.stored, r.CallKind())
	}
	return nil
}

// die lets go of the file as a killed supervisor does, and returns what a daemon then finds.
func (f *fixture) die() []string {
	require.NoError(f.t, f.file.Close())
	f.stored = nil
	require.NoError(f.t, Recover(f.dir, f.store))
	require.Equal(f.t, Absent, StateOf(f.dir, f.template.SessionID))
	return f.stored
}

func TestADeliveredSpoolIsEmptiedButNotWhileACallIsHeld(t *testing.T) {
	fill := func(f *fixture) {
		require.NoError(t, f.Add(f.record("Long("+strings.Repeat("x", batchBytes)+")")))
		require.NoError(t, f.Deliver(f.decoding(f.store)))
	}
	f := newFixture(t)
	fill(f)
	require.Less(t, f.size, int64(4096))
	require.NoError(t, f.Standby(f.record("Held")))
	fill(f)
	require.NoError(t, f.Add(f.record("Waiting")))
	require.Equal(t, []string{"Waiting", "Held", wire.SessionEnd}, f.die())
}

func TestALiveSpoolIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, Recover(f.dir, f.store))
	require.Empty(t, f.stored)
	require.Equal(t, Live, StateOf(f.dir, f.template.SessionID))
}

func TestNotesSentTwiceHaveOneID(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, f.Note(wire.Note{Kind: wire.Deleted, Text: "/a"}))
	var ids []uuid.UUID
	for range 2 {
		require.Error(t, f.Deliver(f.decoding(func(records []wire.Record) error {
			ids = append(ids, records[0].ID)
			return errors.New("the answer was lost")
		})))
	}
	require.Equal(t, ids[0], ids[1])
}

func TestARejectedBatchBecomesAGap(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, f.Add(f.record("Bad")))
	require.NoError(t, f.Deliver(f.decoding(func(records []wire.Record) error {
		if records[0].ToolCallType == "Bad" {
			return wire.ErrRejected
		}
		return f.store(records)
	})))
	require.Equal(t, []string{wire.Gap}, f.stored)
}

func TestADamagedLineCostsNoOtherRecord(t *testing.T) {
	for _, line := range []string{`{"record":{"id":`, `{"record":{"id":5}}`, `{"record":{},"x":{}`, "\x00\x00"} {
		f := newFixture(t)
		_, err := f.file.WriteAt([]byte(line+"\n"), f.size)
		require.NoError(t, err)
		f.size += int64(len(line)) + 1
		require.NoError(t, f.Add(f.record("Whole")))
		require.Equal(t, []string{wire.Gap, "Whole", wire.SessionEnd}, f.die(), line)
	}
}

func TestAFileThatAPowerCutEmptiedBecomesAGap(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, f.file.Truncate(0))
	require.Equal(t, []string{wire.Gap}, f.die())
}

func TestALaterFormatIsLeftAsItIs(t *testing.T) {
	dir := t.TempDir()
	path := pathOf(dir, uuid.New())
	require.NoError(t, os.WriteFile(path, []byte("grith-ref spool 2 whatever comes\n"), 0o600))
	require.ErrorContains(t, Recover(dir, nil), "format 2")
	require.FileExists(t, path)
}
