package egressrate

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring/filter/destination"
	"grith-conformance/reference/internal/scoring/history/historytest"
)

func TestEachWindowAtItsEdge(t *testing.T) {
	for _, c := range []struct {
		reads, sendsBefore int
		wait               time.Duration
		sendsAfter         int
		want               string
	}{
		{0, 7, 10 * time.Second, 1, "Egress burst: 8 outbound calls in 10s (threshold: 8)"},
		{0, 7, 10*time.Second + 1, 1, ""},
		{0, 8, 11400 * time.Millisecond, 1, "Egress during cooldown (19s remaining)"},
		{0, 8, 30 * time.Second, 1, ""},
		{0, 30, time.Minute, 1, "Egress rate exceeded: 31 outbound calls/min (limit: 30)"},
		{0, 30, time.Minute + 1, 1, ""},
		{10, 0, 15 * time.Second, 3, "Read-then-send spike: 10 reads + 3 egress in 15s window"},
		{10, 0, 15*time.Second + 1, 3, ""},
	} {
		store, clock := historytest.NewStore()
		monitor, session := New(destination.NewTrust(nil, nil), config.EgressRate{}, store), uuid.New()
		repeat := func(times int, one call.Call) (message string) {
			for range times {
				message = monitor.Evaluate(call.NewContext("test", session, one, call.Arguments{})).Message
			}
			return message
		}
		connect := call.Call{Type: call.NetConnect, Address: "example.com", Port: 443}
		repeat(c.reads, call.Call{Type: call.FileRead, Path: "/a"})
		repeat(c.sendsBefore, connect)
		clock.Advance(c.wait)
		assert.Equal(t, c.want, repeat(c.sendsAfter, connect), "%+v", c)
	}
}
