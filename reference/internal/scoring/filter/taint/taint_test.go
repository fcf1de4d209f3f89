package taint

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring/history"
	"grith-conformance/reference/internal/scoring/history/historytest"
)

var (
	session = uuid.New()
	connect = call.Call{Type: call.NetConnect, Address: "example.com", Port: 443}
)

func read(path string) call.Call { return call.Call{Type: call.FileRead, Path: path} }

func shell(script string) call.Call {
	return call.Call{Type: call.ShellExec, Command: "sh", Args: []string{"-c", script}}
}

func newTracker() (rule func(call.Call) string, store *history.Store, clock *historytest.Clock) {
	store, clock = historytest.NewStore()
	tracker := New(config.Default().Proxy.Spawn, store)
	return func(c call.Call) string {
		return tracker.Evaluate(call.NewContext("test", session, c, call.Arguments{})).RuleID
	}, store, clock
}

func TestEachEntryExpiresAfterItsOwnHour(t *testing.T) {
	rule, store, clock := newTracker()
	rule(read("/home/u/.ssh/config"))
	clock.Advance(30 * time.Minute)
	rule(read("/srv/.env"))

	clock.Advance(30 * time.Minute)
	assert.Equal(t, "high-taint-network-sink", rule(connect))
	clock.Advance(time.Second)
	assert.Equal(t, "tainted-network-sink", rule(connect))
	assert.Empty(t, rule(shell("/home/u/.ssh/config")))
	assert.Equal(t, "tainted-shell-sink-argv-path", rule(shell("/srv/.env")))

	clock.Advance(30 * time.Minute)
	assert.Empty(t, rule(connect))
	assert.True(t, store.Containment(session).Sticky, "sticky containment has no timer")
}

func TestProximityLastsThirtySeconds(t *testing.T) {
	rule, store, clock := newTracker()
	get := call.Call{Type: call.HTTPRequest, Method: "GET", URL: "https://example.com/"}
	rule(read("/srv/token"))
	clock.Advance(30 * time.Second)
	assert.Equal(t, "proximity-sensitive-read", rule(get))
	clock.Advance(time.Millisecond)
	assert.Empty(t, rule(get))
	assert.False(t, store.Containment(session).Sticky)
}

func TestALedgerIsBounded(t *testing.T) {
	var l ledger
	now := time.Now()
	for i := range 2 * maxEntries {
		l.register(fmt.Sprint("/srv/token-", i), call.TaintLow, now)
		l.observeScript(fmt.Sprintf("V%d=$GH_TOKEN", i))
	}
	assert.Len(t, l.paths, maxEntries)
	assert.Len(t, l.names, maxEntries)
	assert.Len(t, l.variables, maxEntries)
}

// FuzzScript checks that no text around it hides a secret variable.
func FuzzScript(f *testing.F) {
	for _, seed := range []string{"", "export A=${", "a | 'b' > \"c\\", "=@=@file://../$"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		rule, _, _ := newTracker()
		rule(read("/srv/.env"))
		assert.NotEmpty(t, rule(shell(script+" $GH_TOKEN "+script)))
	})
}
