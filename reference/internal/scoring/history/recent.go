package history

import (
	"maps"
	"slices"
	"time"
)

const (
	// MaxEvents is the count at which an Events stops growing: far above every rate limit.
	MaxEvents = 4096
	// MaxDistinct is the count at which a Distinct stops growing: far above every spread limit.
	MaxDistinct = 256
)

// Seconds turns a number of the specification's tables into a duration.
func Seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

// Events counts what happened lately. An event exactly on a window's edge is inside it.
type Events struct {
	times []time.Time // oldest first
}

// Add records an event, and forgets those over a minute old.
func (e *Events) Add(now time.Time) { e.Insert(now, time.Minute) }

// Insert records an event that may be older than others, and forgets those that are older than it by more than keep.
func (e *Events) Insert(at time.Time, keep time.Duration) {
	kept := e.times[len(e.times)-min(e.Within(keep, at), MaxEvents-1):]
	place, _ := slices.BinarySearchFunc(kept, at, time.Time.Compare)
	e.times = slices.Insert(kept, place, at)
}

// Within counts the events of the last window, as far as they are kept.
func (e *Events) Within(window time.Duration, now time.Time) int {
	first, _ := slices.BinarySearchFunc(e.times, now.Add(-window), time.Time.Compare)
	return len(e.times) - first
}

// Distinct counts the different values seen in the last minute.
type Distinct[T comparable] struct {
	lastSeen map[T]time.Time
}

// Add records a value. When full, the value seen longest ago makes room.
func (d *Distinct[T]) Add(value T, now time.Time) {
	if d.lastSeen == nil {
		d.lastSeen = map[T]time.Time{}
	}
	if now.After(d.lastSeen[value]) {
		d.lastSeen[value] = now
	}
	if len(d.lastSeen) <= MaxDistinct {
		return
	}
	oldest := value
	for other, seen := range d.lastSeen {
		if seen.Before(d.lastSeen[oldest]) {
			oldest = other
		}
	}
	delete(d.lastSeen, oldest)
}

// Count forgets the values over a minute old and counts the rest.
func (d *Distinct[T]) Count(now time.Time) int {
	maps.DeleteFunc(d.lastSeen, func(_ T, seen time.Time) bool { return now.Sub(seen) > time.Minute })
	return len(d.lastSeen)
}

// CountWith is Count, as if value had just been added.
func (d *Distinct[T]) CountWith(value T, now time.Time) int {
	count := d.Count(now)
	if _, seen := d.lastSeen[value]; !seen {
		count++
	}
	return count
}
