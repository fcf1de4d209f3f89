package sessions

import (
	"os"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/wire"
)

// noSuchPID is above the kernel's highest pid_max.
const noSuchPID = 1<<22 + 1

type fixture struct {
	*Registry
	now   time.Time
	ended []uuid.UUID
}

func withSeats(limit int) *fixture {
	f := &fixture{now: time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)}
	f.Registry = NewRegistry(Options{
		Limit:       limit,
		Now:         func() time.Time { return f.now },
		Containment: func(uuid.UUID) time.Duration { return 1500 * time.Millisecond },
		Ended:       func(id uuid.UUID) { f.ended = append(f.ended, id) },
	})
	return f
}

func (f *fixture) pass(d time.Duration) { f.now = f.now.Add(d) }

func TestOnlyASessionThatIsRootlessAndSilentIsReaped(t *testing.T) {
	f := withSeats(3)
	dead, living, beating := wire.Snapshot{ID: uuid.New(), RootPID: noSuchPID}, wire.Snapshot{ID: uuid.New(), RootPID: os.Getpid()},
		wire.Snapshot{ID: uuid.New(), RootPID: noSuchPID}
	for _, snapshot := range []wire.Snapshot{dead, living, beating} {
		require.NoError(t, f.Admit(uuid.Nil, snapshot))
	}
	f.pass(30 * time.Second)
	assert.Equal(t, wire.Pruned{Remaining: 3}, f.Reap())
	f.Heartbeat(beating)
	f.pass(time.Nanosecond)
	assert.Equal(t, wire.Pruned{Reaped: 1, Remaining: 2}, f.Reap())
	assert.Equal(t, []uuid.UUID{dead.ID}, f.ended)
}

func TestAFullRegistryFreesWhatItCanBeforeItRefuses(t *testing.T) {
	f := withSeats(1)
	_, err := f.Reserve()
	require.NoError(t, err)
	f.pass(30*time.Second - 1)
	_, err = f.Reserve()
	assert.Equal(t, &wire.SessionLimit{Limit: 1, Active: 1}, err)
	f.pass(1)
	require.NoError(t, f.Admit(uuid.Nil, wire.Snapshot{ID: uuid.New(), RootPID: noSuchPID}))
	f.pass(31 * time.Second)
	_, err = f.Reserve()
	require.NoError(t, err)

	assert.Equal(t, 1, f.Rejections())
	f.pass(RejectionWindow)
	f.Reap()
	assert.Zero(t, f.Rejections())
}

func TestIdlenessCountsFromTheLastSeatGivenUp(t *testing.T) {
	f := withSeats(1)
	reservation, _ := f.Reserve()
	f.pass(time.Second)
	assert.Zero(t, f.IdleFor())
	session := wire.Snapshot{ID: uuid.New()}
	require.NoError(t, f.Admit(reservation, session))
	assert.EqualValues(t, 2, f.List().Sessions[0].ContainmentRemainingSeconds)
	f.pass(time.Hour)
	assert.True(t, f.End(session.ID))
	f.pass(3 * time.Second)
	assert.Equal(t, 3*time.Second, f.IdleFor())
}
