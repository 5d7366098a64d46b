package report

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// parallelMap returns f of each item, in order, computed on all cores.
func parallelMap[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i] = f(items[i])
			}
		})
	}
	workers.Wait()
	return results
}
