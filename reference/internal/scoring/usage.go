package scoring

import (
	"sync/atomic"
	"time"
)

// Usage counts how often something ran and how long it took. It is safe for concurrent use.
type Usage struct{ runs, nanoseconds atomic.Int64 }

func (u *Usage) add(took time.Duration) {
	u.runs.Add(1)
	u.nanoseconds.Add(int64(took))
}

// Runs is the number of runs so far.
func (u *Usage) Runs() int64 { return u.runs.Load() }

// Mean is the time of an average run.
func (u *Usage) Mean() time.Duration {
	return time.Duration(u.nanoseconds.Load() / max(u.Runs(), 1))
}

// Usage returns the counters of the stage with this index in Stages.
func (e *Engine) Usage(stage int) *Usage { return e.usage[stage] }
