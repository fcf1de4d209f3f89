package bench

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTrialsTakeTurnsAndGiveTheirMedians(t *testing.T) {
	order := ""
	giving := func(name string, samples ...time.Duration) trial {
		return func() (sample time.Duration, _ error) {
			order += name
			sample, samples = samples[0], samples[1:]
			return sample, nil
		}
	}
	medians, err := inTurn(3, giving("a", 900, 1, 2), giving("b", 7, 5, 6))
	require.NoError(t, err)
	assert.Equal(t, "abbaab", order)
	assert.Equal(t, []time.Duration{2, 6}, medians)
}

func TestAPercentileIsTheNearestRank(t *testing.T) {
	var samples []time.Duration
	for sample := time.Duration(20); sample > 0; sample-- {
		samples = append(samples, sample)
	}
	assert.EqualValues(t, 19, percentile(samples, 95))
	assert.EqualValues(t, 1, percentile(samples[:1], 95))
}

func TestATargetIsMetUpToItsLimit(t *testing.T) {
	assert.Equal(t, "met: at most 2 ×", ratioAtMost("", 200, 100, 2).verdict())
	assert.Equal(t, "missed: at most 2 ×", ratioAtMost("", 201, 100, 2).verdict())
	assert.Equal(t, "met: at least 5 ×", ratioAtLeast("", 500, 100, 5).verdict())
	assert.Equal(t, "missed: at least 5 ×", ratioAtLeast("", 499, 100, 5).verdict())
}
