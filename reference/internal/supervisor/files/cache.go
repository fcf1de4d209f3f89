package files

import (
	"hash/maphash"
	"sync/atomic"
)

// pathCache remembers paths with no lock and no growth: each has one slot, and a
// newcomer evicts whichever was there.
type pathCache struct {
	seed  maphash.Seed
	slots [4096]atomic.Pointer[string]
}

func (c *pathCache) slot(path string) *atomic.Pointer[string] {
	return &c.slots[maphash.String(c.seed, path)%uint64(len(c.slots))]
}

func (c *pathCache) has(path string) bool {
	held := c.slot(path).Load()
	return held != nil && *held == path
}

func (c *pathCache) add(path string) { c.slot(path).Store(new(path)) }
