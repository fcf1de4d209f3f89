package api

import (
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"grith-conformance/reference/internal/wire"
)

// limiter admits at most limit requests in any one second. A nil limiter admits everything.
type limiter struct {
	limit int

	mu       sync.Mutex  // guards admitted
	admitted []time.Time // within the last second, oldest first
}

// wait returns zero and counts the request, or how long it is until there is room. A refused
// request uses no quota.
func (l *limiter) wait(now time.Time) time.Duration {
	if l == nil {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.admitted) > 0 && now.Sub(l.admitted[0]) >= time.Second {
		l.admitted = l.admitted[1:]
	}
	if len(l.admitted) >= l.limit {
		return time.Second - now.Sub(l.admitted[0])
	}
	l.admitted = append(l.admitted, now)
	return 0
}

// admit answers 429 and returns false when there is no room.
func (l *limiter) admit(w http.ResponseWriter) bool {
	wait := l.wait(time.Now())
	if wait == 0 {
		return true
	}
	w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
	JSON(w, http.StatusTooManyRequests, struct {
		wire.ErrorBody
		RetryAfterSeconds float64 `json:"retry_after_seconds"`
	}{wire.ErrorBody{Error: "rate limit exceeded", Code: wire.RateLimited}, wait.Seconds()})
	return false
}
