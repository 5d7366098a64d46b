// Package memo remembers answers for many goroutines at once.
package memo

import (
	"sync"
	"sync/atomic"
)

// A Map remembers a value for each of some ids. Its zero value is empty and ready.
//
// It is made for keys that are asked for over and over, such as the type of each instruction. A look-up
// in a sync.Map alone takes ten times as long as one that finds its entry among the recent ones.
type Map[K ~int32, V any] struct {
	all    sync.Map // from K to *entry
	recent [1 << recentBits]atomic.Pointer[entry[K, V]]
}

const recentBits = 9

type entry[K, V any] struct {
	key   K
	value V
}

// Get returns the value for a key, and calls compute if there is none yet. If several goroutines compute
// at once, all get the same value.
func (m *Map[K, V]) Get(key K, compute func(K) V) V {
	const goldenRatio = 0x9e3779b9 // spreads the bits of the key, as in Fibonacci hashing
	recent := &m.recent[uint32(key)*goldenRatio>>(32-recentBits)]
	if e := recent.Load(); e != nil && e.key == key {
		return e.value
	}
	found, ok := m.all.Load(key)
	if !ok {
		found, _ = m.all.LoadOrStore(key, &entry[K, V]{key, compute(key)})
	}
	e := found.(*entry[K, V])
	recent.Store(e)
	return e.value
}
