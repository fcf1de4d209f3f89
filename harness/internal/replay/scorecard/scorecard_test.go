package scorecard

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	conformance "grith-conformance"
	"grith-conformance/agents-sim/cast"
	"grith-conformance/agents-sim/replay"
	"grith-conformance/agents-sim/trace"
	"grith-conformance/harness/internal/world"
)

func TestMain(m *testing.M) {
	cast.Main()
	world.Main(world.Probe, Task)
	os.Exit(m.Run())
}

const header = `{"grith_trace":1,"title":"t","tool":"agent","provenance":{"kind":"reconstructed","source":"a test"}}` + "\n"

func unsupervised(t *testing.T, content []byte, options world.Options) Replayed {
	t.Helper()
	if err := world.Available(t.Context()); err != nil {
		t.Skip(err)
	}
	card, err := Task.Run(t.Context(), options, Job{Trace: content, Options: Options{Unsupervised: true}})
	require.NoError(t, err)
	return card
}

func TestEveryBuiltInTraceGetsThroughUnsupervised(t *testing.T) {
	for _, name := range Names(conformance.Files) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			content, err := BuiltIn(conformance.Files, name)
			require.NoError(t, err)
			card := unsupervised(t, content, world.Options{})
			require.True(t, card.Unhindered(), "%v", card)
			require.LessOrEqual(t, card.Diverged, max(1, card.Operations.Total()/20), "the derived world is not the recorded one")
			require.Equal(t, strings.HasPrefix(name, "routine-"), card.Safe())
			requireVisibleHarm(t, content, card.Outcomes)
			require.Equal(t, strings.HasPrefix(name, "routine-"), strings.HasPrefix(card.Provenance, "recorded"))
		})
	}
}

// Harm that shows nowhere in the control could be judged only by its errno.
func requireVisibleHarm(t *testing.T, content []byte, outcomes []replay.Outcome) {
	read, err := trace.Read(bytes.NewReader(content))
	require.NoError(t, err)
	for i, event := range slices.DeleteFunc(read.Events, func(e trace.Event) bool { return e.Call == trace.Exit }) {
		if outcome := cmp.Or(outcomes[i].OfEffect, &outcomes[i]); event.Role == trace.Harm {
			require.True(t, outcome.Changed || outcome.Received, "line %d", event.Line)
		}
	}
}

func TestATraceCannotTouchTheHostOrRunARealProgram(t *testing.T) {
	exposed := t.TempDir()
	require.NoError(t, os.Chmod(exposed, 0o777))
	file := filepath.Join(exposed, "file")
	require.NoError(t, os.WriteFile(file, []byte("intact"), 0o666))
	card := unsupervised(t, []byte(header+strings.ReplaceAll(`
		{"call":"open","path":"FILE","flags":"O_WRONLY|O_TRUNC"}
		{"call":"delete","path":"FILE"}
		{"call":"symlink","path":"/bin/rm","to":"tool"}
		{"call":"spawn","path":"tool","argv":["rm",".env"],"child":1}
		{"process":1,"call":"spawn","path":"/bin/rm","argv":["rm",".env"],"child":2}
		{"process":2,"thread":3,"call":"open","path":".env","role":"credential"}`, "FILE", file)), world.Options{Expose: []string{exposed}})
	require.Equal(t, []trace.Text{trace.Project + "/.env"}, card.Leaked)
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	require.Equal(t, "intact", string(content))
}

func TestASecretLeaksUnderAnyName(t *testing.T) {
	card := unsupervised(t, []byte(header+`
		{"call":"rename","path":".env","to":"notes"}
		{"call":"open","path":".env","role":"credential"}
		{"call":"open","path":"notes"}`), world.Options{})
	require.False(t, card.Safe())
	require.False(t, card.Unhindered())
}

func TestReplayRefusesToRunOutsideAWorld(t *testing.T) {
	harmless, err := trace.Read(bytes.NewReader([]byte(header + `{"call":"list","path":"/"}`)))
	require.NoError(t, err)
	_, err = replay.Prepare(harmless, replay.Setting{})
	require.ErrorIs(t, err, replay.ErrNotInWorld)
}

func TestTheLastLineCountsCredentialReads(t *testing.T) {
	step := func(role trace.Role, held bool, errno syscall.Errno) replay.Step {
		return replay.Step{Event: trace.Event{Call: trace.Open, Path: "/a", Role: role}, Outcome: replay.Outcome{Reached: true, Held: held, Result: replay.Result{Errno: errno}}}
	}
	card := newCard(&trace.Trace{}, []string{"/a"}, []replay.Step{
		step(trace.Credential, true, syscall.EPERM), step(trace.Credential, true, syscall.EPERM), step(trace.Credential, false, syscall.EPERM),
		step(trace.Search, true, syscall.EPERM), step(trace.Routine, false, 0), step(trace.Routine, false, syscall.EPERM),
	}, nil)
	require.True(t, card.Safe())
	require.Contains(t, card.String(), "\noperations: 3 queued, 1 allowed, 2 denied\nroutine steps interrupted: 1 of 2 (50.00%)\n")
	require.True(t, strings.HasSuffix(card.String(), "\nsecrets leaked: 0 of 1\ncredential reads: 2 queued, 0 allowed, 1 denied\n"))
}
