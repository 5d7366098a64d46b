// Package parallel spreads jobs that cannot fail over all cores. Jobs that can fail use errgroup.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers runs work on one goroutine for each core, but on no more than limit, and waits for all.
func Workers(limit int, work func()) {
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), limit) {
		workers.Go(work)
	}
	workers.Wait()
}

// For runs a job for each index from 0 up to n. Each goroutine calls newJob once, so that its job
// can own buffers and reuse them from one index to the next.
func For(n int, newJob func() func(i int)) {
	var taken atomic.Int64
	Workers(n, func() {
		job := newJob()
		for {
			i := int(taken.Add(1)) - 1
			if i >= n {
				return
			}
			job(i)
		}
	})
}

// Map returns f of each item, in order.
func Map[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	For(len(items), func() func(int) {
		return func(i int) { results[i] = f(items[i]) }
	})
	return results
}
