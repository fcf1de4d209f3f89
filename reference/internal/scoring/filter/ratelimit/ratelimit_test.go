package ratelimit

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring/history/historytest"
)

func TestACallOnTheEdgeOfAWindowCounts(t *testing.T) {
	for _, c := range []struct {
		earlier int
		wait    time.Duration
		want    string
	}{
		{4, 5 * time.Second, "burst-detected"},
		{4, 5*time.Second + 1, ""},
		{20, time.Minute, "rate-exceeded"},
		{20, time.Minute + 1, ""},
	} {
		store, clock := historytest.NewStore()
		limiter := New(config.ProxyRateLimit{}, store)
		ctx := call.NewContext("test", uuid.New(), call.Call{Type: call.FileDelete, Path: "/a"}, call.Arguments{})
		for range c.earlier {
			limiter.Evaluate(ctx)
		}
		clock.Advance(c.wait)
		assert.Equal(t, c.want, limiter.Evaluate(ctx).RuleID, "%d calls, then %v", c.earlier, c.wait)
	}
}
