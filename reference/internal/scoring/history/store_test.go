package history_test

import (
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"

	"grith-conformance/reference/internal/scoring/history"
	"grith-conformance/reference/internal/scoring/history/historytest"
)

func count(slot history.Slot[int], key history.Key) (calls int) {
	slot.Update(key, func(n *int, _ time.Time) { *n++; calls = *n })
	return calls
}

func nobody(uuid.UUID) bool { return false }

func TestEndFreesOneSessionOnly(t *testing.T) {
	store, _ := historytest.NewStore()
	first, second := history.NewSlot[int](store), history.NewSlot[int](store.NextLane())
	id, other := uuid.New(), uuid.New()
	for _, key := range []history.Key{history.Session(id), history.Session(other), history.Conversation(id.String())} {
		assert.Equal(t, 1, count(first, key))
		assert.Equal(t, 1, count(second, key))
	}
	store.Contain(id)

	assert.Equal(t, 2, store.End(id))
	assert.Zero(t, store.End(id))
	assert.Zero(t, store.Containment(id))
	assert.Equal(t, 1, count(first, history.Session(id)))
	assert.Equal(t, 2, count(first, history.Session(other)))
	assert.Equal(t, 2, count(first, history.Conversation(id.String())))
}

func TestSweepFreesWhatIsIdleAndUnowned(t *testing.T) {
	store, clock := historytest.NewStore()
	slot := history.NewSlot[int](store)
	live, dead, windowed := uuid.New(), uuid.New(), uuid.New()
	want := map[history.Key]int{
		history.Session(live): 2, history.Session(windowed): 2, history.Session(dead): 1, history.Conversation("chat"): 1,
	}
	for key := range want {
		count(slot, key)
	}
	store.Contain(dead)
	store.OpenWindow(windowed, 2*history.IdleLimit)

	clock.Advance(history.IdleLimit)
	store.Sweep(nobody)
	assert.True(t, store.Containment(dead).Sticky, "at the limit nothing is idle yet")

	clock.Advance(time.Second)
	store.Sweep(func(id uuid.UUID) bool { return id == live })
	for key, calls := range want {
		assert.Equal(t, calls, count(slot, key))
	}
}

func TestAFloodEvictsTheOldestButNoContainment(t *testing.T) {
	store, clock := historytest.NewStore()
	slot := history.NewSlot[int](store)
	contained, oldest, next := uuid.New(), history.Session(uuid.New()), history.Session(uuid.New())
	store.Contain(contained)
	for _, key := range []history.Key{oldest, next} {
		clock.Advance(time.Second)
		count(slot, key)
	}
	clock.Advance(time.Second)
	for range history.MaxScopes - 2 {
		count(slot, history.Session(uuid.New()))
	}
	assert.True(t, store.Containment(contained).Sticky)
	assert.Equal(t, 2, count(slot, next))
	assert.Equal(t, 1, count(slot, oldest))
}

func TestOnlyTheWindowIsReleased(t *testing.T) {
	store, clock := historytest.NewStore()
	id := uuid.New()
	assert.False(t, store.ReleaseWindow(id))
	store.Contain(id)
	store.OpenWindow(id, time.Minute)
	clock.Advance(20 * time.Second)
	assert.Equal(t, history.Containment{Sticky: true, Windowed: true, Remaining: 40 * time.Second}, store.Containment(id))

	assert.True(t, store.ReleaseWindow(id))
	assert.False(t, store.ReleaseWindow(id))
	assert.Equal(t, history.Containment{Sticky: true}, store.Containment(id))
}

func TestConcurrentUpdatesAreAllCounted(t *testing.T) {
	store := history.NewStore(time.Now)
	slot, key := history.NewSlot[int](store), history.Session(uuid.New())
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for range 200 {
				count(slot, key)
				store.Sweep(nobody)
			}
		})
	}
	callers.Wait()
	assert.Equal(t, 8*200+1, count(slot, key))
}

func TestRecentCountsAreBoundedAndKeepTheirEdge(t *testing.T) {
	var events history.Events
	var values history.Distinct[int]
	start := time.Now()
	for i := range history.MaxEvents + 10 {
		events.Add(start)
		values.Add(i%(history.MaxDistinct+10), start.Add(time.Duration(i)))
	}
	assert.Equal(t, history.MaxEvents, events.Within(time.Minute, start.Add(time.Minute)))
	assert.Zero(t, events.Within(time.Minute, start.Add(time.Minute+1)))
	assert.Equal(t, history.MaxDistinct, values.Count(start.Add(time.Minute)))
	assert.Zero(t, values.Count(start.Add(time.Minute+time.Second)))
}
