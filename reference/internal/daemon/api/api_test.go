package api

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLimiterSlidesAndChargesNothingForARefusal(t *testing.T) {
	l, start := &limiter{limit: 2}, time.Now()
	at := func(ms int) time.Duration { return l.wait(start.Add(time.Duration(ms) * time.Millisecond)) }
	assert.Zero(t, at(0))
	assert.Zero(t, at(600))
	assert.Equal(t, time.Millisecond, at(999))
	assert.Zero(t, at(1000))
	assert.Equal(t, 500*time.Millisecond, at(1100))
	assert.Zero(t, at(1600))
}

func TestASlowSubscriberMissesFramesAndHoldsUpNobody(t *testing.T) {
	var hub Hub
	slow := hub.subscribe(uuid.Nil)
	for n := range backlog + 1 {
		hub.Publish(uuid.Nil, n)
	}
	require.Len(t, slow.frames, backlog)
	assert.Equal(t, "0", string(<-slow.frames))
	hub.unsubscribe(slow)
	hub.Close()
	assert.Nil(t, hub.subscribe(uuid.Nil))
}

func TestABodyOfUnknownLengthIsCutOff(t *testing.T) {
	for size, accepted := range map[int]bool{10: true, 11: false} {
		request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(strings.Repeat("a", size)))
		request.ContentLength = -1
		recorder := httptest.NewRecorder()
		_, ok := ReadBody(recorder, request, 10)
		assert.Equal(t, accepted, ok)
		assert.Equal(t, !accepted, recorder.Code == http.StatusRequestEntityTooLarge)
	}
}
