// Package beacon wakes every goroutine that waits for something to change.
package beacon

import "sync"

// Beacon is safe for concurrent use. The zero value is ready.
type Beacon struct {
	mu   sync.Mutex // guards next
	next chan struct{}
}

// Next is closed by the next Flash. Take it before looking at what may change, so that no change is missed.
func (b *Beacon) Next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = make(chan struct{})
	}
	return b.next
}

// Flash wakes those who wait.
func (b *Beacon) Flash() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next != nil {
		close(b.next)
		b.next = nil
	}
}
