package paths

import (
	"hash/maphash"
	"sync/atomic"
)

// longestRemembered bounds the memory that a Memo holds on to.
const longestRemembered = 512

var seed = maphash.MakeSeed()

// A Memo remembers what a pure function has said of paths, with no lock and no growth: each path has one slot, and a
// newcomer evicts whichever was there. One open asks about its path several times, and libraries are opened over and over.
type Memo[T any] struct {
	slots [1024]atomic.Pointer[answer[T]]
}

type answer[T any] struct {
	path  string
	value T
}

// Of returns work(path). Each Memo must always be given the same work.
func (m *Memo[T]) Of(path string, work func(path string) T) T {
	if len(path) > longestRemembered {
		return work(path)
	}
	slot := &m.slots[maphash.String(seed, path)%uint64(len(m.slots))]
	known := slot.Load()
	if known == nil || known.path != path {
		known = &answer[T]{path, work(path)}
		slot.Store(known)
	}
	return known.value
}
