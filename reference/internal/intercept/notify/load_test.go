package notify

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// play has some callers keep the crew as busy as they can.
func (l *load) play(callers int) {
	for call := range 10 * patience {
		at := min(callers, l.threads)
		for i := range at {
			l.begin(uint32(1+(call*at+i)%callers), func() bool { return callers > at })
		}
		for range at {
			l.end()
		}
	}
}

func TestTheCrewFollowsTheNumberOfBusyCallers(t *testing.T) {
	l := load{most: 4, threads: 1}
	for _, step := range []struct{ callers, threads int }{{1, 1}, {2, 2}, {3, 3}, {12, 4}, {2, 2}, {1, 1}} {
		l.play(step.callers)
		assert.Equal(t, step.threads, l.threads, "%d callers", step.callers)
	}
}

func TestCallersThatTakeTurnsShareOneThread(t *testing.T) {
	l := load{most: 4, threads: 1}
	for call := range 10 * patience {
		assert.False(t, l.begin(uint32(call), func() bool { return call%10 == 0 }))
		assert.True(t, l.end())
	}
}

func TestALoneCallerCostsNoQuestion(t *testing.T) {
	l := load{most: 4, threads: 1, lastCaller: 7}
	l.begin(7, func() bool { t.Error("asked"); return true })
}
