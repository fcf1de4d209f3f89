package containment

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/history/historytest"
	"grith-conformance/reference/internal/scoring/rulefile"
)

func TestTheWindowCountsDownToItsEdge(t *testing.T) {
	store, clock := historytest.NewStore()
	window, session := Window{Load(rulefile.Loader{}), store}, uuid.New()
	message := func(c call.Call) string {
		return window.Evaluate(call.NewContext("test", session, c, call.Arguments{})).Message
	}
	connect := call.Call{Type: call.NetConnect, Address: "example.com", Port: 443}
	assert.Empty(t, message(connect))
	message(call.Call{Type: call.FileRead, Path: "/srv/.env"})

	clock.Advance(100 * time.Millisecond)
	assert.Contains(t, message(connect), "(599s remaining)")
	clock.Advance(599900 * time.Millisecond)
	assert.Contains(t, message(connect), "(0s remaining)")
	clock.Advance(1)
	assert.Empty(t, message(connect))
}
